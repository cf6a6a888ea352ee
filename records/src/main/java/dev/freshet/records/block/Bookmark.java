package dev.freshet.records.block;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;

/**
 * How far a sender has come.
 *
 * @param sequence counts its blocks from 1
 * @param hash chains all of them, so two histories of one length are told apart
 * @param cursor the source's own position, in the source's own words; empty if it gave none
 */
public record Bookmark(long sequence, long hash, String cursor) {
    public static final Bookmark START = new Bookmark(0, 0, "");

    public static Bookmark read(ByteReader in) {
        return new Bookmark(in.readLong(), in.readLong(), Block.readText(in, Block.MAX_CURSOR_BYTES, "a cursor"));
    }

    public void write(ByteWriter out) {
        out.writeLong(sequence).writeLong(hash).writeString(cursor);
    }
}
