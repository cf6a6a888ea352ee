package dev.freshet.transport.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Semaphore;

/** The body of one request. It is kept in blocks, so that it takes about as much heap as it takes of the shared budget. */
final class RequestBody {
    static final int BLOCK_BYTES = 64 << 10;

    private final Semaphore budget;
    private final List<byte[]> blocks = new ArrayList<>();
    private final ByteArrayOutputStream tail = new ByteArrayOutputStream();
    private int size;

    RequestBody(Semaphore budget) {
        this.budget = budget;
    }

    int size() {
        return size;
    }

    /** Returns false, and takes nothing, if the budget has no room for the piece. */
    boolean tryAppend(ByteBuf piece) {
        if (!budget.tryAcquire(piece.readableBytes())) {
            return false;
        }
        size += piece.readableBytes();
        tail.writeBytes(ByteBufUtil.getBytes(piece));
        if (tail.size() >= BLOCK_BYTES) {
            blocks.add(tail.toByteArray());
            tail.reset();
        }
        return true;
    }

    InputStream open() {
        List<InputStream> parts = new ArrayList<>();
        blocks.forEach(block -> parts.add(new ByteArrayInputStream(block)));
        parts.add(new ByteArrayInputStream(tail.toByteArray()));
        return new SequenceInputStream(Collections.enumeration(parts));
    }

    /** Joins the blocks into one, which takes their place. */
    byte[] toBytes() {
        blocks.add(tail.toByteArray());
        tail.reset();
        byte[] whole = new byte[size];
        int filled = 0;
        for (byte[] block : blocks) {
            System.arraycopy(block, 0, whole, filled, block.length);
            filled += block.length;
        }
        blocks.clear();
        blocks.add(whole);
        return whole;
    }

    /** Gives its room back to the budget. */
    void release() {
        budget.release(size);
        size = 0;
        blocks.clear();
        tail.reset();
    }
}
