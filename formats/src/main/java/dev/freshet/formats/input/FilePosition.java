package dev.freshet.formats.input;

/**
 * A place between two records of a file.
 *
 * @param offset the bytes before it, counted once the file is unzipped, rid of its byte-order mark and its blocks'
 *     descriptor words, and turned into UTF-8
 * @param line the line that it is on, from 1
 */
public record FilePosition(long offset, long line) {
    public static final FilePosition START = new FilePosition(0, 1);
}
