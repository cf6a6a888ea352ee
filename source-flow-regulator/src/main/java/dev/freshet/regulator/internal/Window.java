package dev.freshet.regulator.internal;

import dev.freshet.records.block.BlockCodec;
import dev.freshet.records.block.Bookmark;
import dev.freshet.records.bytes.ByteReader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The outbox of a source that can be read again: blocks in memory, until they are staged. */
final class Window implements Outbox {
    private static final long MAX_BYTES = 8 << 20;
    private static final int MAX_BLOCKS = 1_024;

    private final List<byte[]> blocks = new ArrayList<>();
    private @Nullable Bookmark last;
    private long bytes;

    synchronized boolean hasRoom() {
        return bytes < MAX_BYTES && blocks.size() < MAX_BLOCKS;
    }

    synchronized void add(byte[] block) {
        blocks.add(block);
        bytes += block.length;
        last = BlockCodec.readHeader(new ByteReader(block)).bookmark();
    }

    @Override
    public synchronized void meet(Bookmark staged) {
        last = last == null ? staged : last;
    }

    @Override
    public synchronized long first() {
        return last().sequence() - blocks.size() + 1;
    }

    @Override
    public synchronized Bookmark last() {
        return last == null ? Bookmark.START : last;
    }

    @Override
    public synchronized byte[] read(long sequence) {
        return blocks.get((int) (sequence - first()));
    }

    @Override
    public synchronized void staged(long sequence) {
        List<byte[]> done = blocks.subList(0, (int) Math.max(0, sequence - first() + 1));
        done.forEach(block -> bytes -= block.length);
        done.clear();
    }

    @Override
    public String remedy() {
        return "run this again, and it goes on from what the staging area has";
    }
}
