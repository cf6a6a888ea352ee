package dev.freshet.records.block;

/**
 * A row that was refused where it entered. It travels with the rows around it, so it is reported exactly once too.
 *
 * @param line where it starts in its origin, from 1
 * @param text the row as it was written
 */
public record UnreadableRow(long line, String reason, String text) {}
