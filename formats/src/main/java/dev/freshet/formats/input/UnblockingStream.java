package dev.freshet.formats.input;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** The variable records of a mainframe's file, without the descriptor word that starts each block of them. */
final class UnblockingStream extends InputStream {
    private static final int WORD_BYTES = 4;

    private final InputStream blocks;
    private final byte[] word = new byte[WORD_BYTES];
    private int wordBytes;
    private int leftInBlock;

    UnblockingStream(InputStream blocks) {
        this.blocks = new BufferedInputStream(blocks);
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int from, int length) throws IOException {
        while (leftInBlock == 0) {
            // A file that is still being written may end within the word.
            wordBytes += blocks.readNBytes(word, wordBytes, WORD_BYTES - wordBytes);
            if (wordBytes < WORD_BYTES) {
                return -1;
            }
            wordBytes = 0;
            leftInBlock = blockBytes(ByteBuffer.wrap(word).getInt()) - WORD_BYTES;
        }
        int count = blocks.read(into, from, Math.min(length, leftInBlock));
        leftInBlock -= Math.max(0, count);
        return count;
    }

    @Override
    public void close() throws IOException {
        blocks.close();
    }

    /** The length has 15 bits and two zero bytes after it or, where the top bit is set, all the other 31. */
    private static int blockBytes(int word) {
        int bytes = word < 0 ? word & Integer.MAX_VALUE : (short) word == 0 ? word >> Short.SIZE : 0;
        if (bytes < WORD_BYTES) {
            throw new UnusableFileException(
                    "a block descriptor word is missing; the file is damaged, or was copied without them");
        }
        return bytes;
    }
}
