package dev.freshet.connectors.tail;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * The bytes of a growing file. A file that is truncated may be longer than before by the next look, so each read is
 * followed by a check that the first bytes, and the last that were read before it, are still there.
 */
final class GuardedStream extends InputStream {
    private static final int GUARD_BYTES = 1_024;

    private final FileChannel file;
    private ByteBuffer first = ByteBuffer.allocate(0);
    private ByteBuffer last = ByteBuffer.allocate(0);
    private long position;
    private long limit;

    GuardedStream(Path path, long limit) throws IOException {
        this.file = FileChannel.open(path);
        this.limit = limit;
    }

    /** Moves the end of the stream. */
    void allow(long size) {
        limit = size;
    }

    boolean isIntact() throws IOException {
        return holds(0, first) && holds(position - last.limit(), last);
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int from, int length) throws IOException {
        if (length == 0 || position >= limit) {
            return length == 0 ? 0 : -1;
        }
        int count = file.read(ByteBuffer.wrap(into, from, (int) Math.min(length, limit - position)), position);
        if (!isIntact()) {
            throw new FileMovedException();
        }
        if (count > 0) {
            ByteBuffer read = ByteBuffer.wrap(into, from, count).slice();
            first = joined(first, read.slice(0, Math.min(count, GUARD_BYTES - first.limit())));
            ByteBuffer recent = joined(last, ending(read));
            last = ending(recent);
            position += count;
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private boolean holds(long offset, ByteBuffer expected) throws IOException {
        ByteBuffer found = ByteBuffer.allocate(expected.limit());
        int count = 0;
        while (found.hasRemaining() && count >= 0) {
            count = file.read(found, offset + found.position());
        }
        return found.flip().equals(expected);
    }

    private static ByteBuffer ending(ByteBuffer bytes) {
        int length = Math.min(GUARD_BYTES, bytes.limit());
        return bytes.slice(bytes.limit() - length, length);
    }

    private static ByteBuffer joined(ByteBuffer before, ByteBuffer after) {
        return ByteBuffer.allocate(before.limit() + after.limit())
                .put(before.duplicate())
                .put(after.duplicate())
                .flip();
    }
}
