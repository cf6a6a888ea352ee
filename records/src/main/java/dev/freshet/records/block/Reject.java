package dev.freshet.records.block;

/**
 * A row that did not reach the warehouse, and why.
 *
 * @param position the log position at which it was rejected
 * @param step the source, step or table that rejected it
 * @param number counts that step's rejects at that position. With those two it identifies the reject in every replay
 * @param stagedMicros when that position was staged
 * @param origin the file and line, or the sender, that it came from; empty for a computed row
 * @param row a JSON object, or the text of a row that could not be read
 */
public record Reject(
        long position, String step, int number, long stagedMicros, String origin, String reason, String row) {}
