package dev.freshet.warehouse.protocol;

/**
 * Names one part of one commit.
 *
 * @param from the position that the commit starts from, which under one fence names the commit
 * @param number counts the table's parts in that commit, from zero
 */
public record PartId(String table, String group, long fence, long from, int number) {}
