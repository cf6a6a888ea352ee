package dev.freshet.formats;

/**
 * A place between two records of a file.
 *
 * @param offset the bytes before it, counted once the file is unzipped, rid of its byte-order mark and, where its
 *     encoding is UTF-16 or was set by the user, turned into UTF-8
 * @param line the line that it is on, from 1
 */
public record Position(long offset, long line) {
    static final Position START = new Position(0, 1);
}
