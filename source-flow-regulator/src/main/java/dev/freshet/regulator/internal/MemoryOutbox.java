package dev.freshet.regulator.internal;

import dev.freshet.records.block.Block;
import dev.freshet.records.block.BlockCodec;
import dev.freshet.records.block.Bookmark;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.log.DiskBudget;
import dev.freshet.records.log.ScratchFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The outbox of a source that can be read again: blocks in memory, until they are staged. */
final class MemoryOutbox implements BlockOutbox {
    private static final long MAX_BYTES = 8 << 20;
    private static final int MAX_BLOCKS = 1_024;

    private record Held(Supplier<byte[]> block, int bytesInMemory) {}

    private final List<Held> blocks = new ArrayList<>();
    /** Holds the fragments of a transaction that memory cannot. None of them is staged before the last. */
    private @Nullable ScratchFile overflow;

    private @Nullable Bookmark last;
    private long bytes;
    private long lastTransactionEnd;

    /** There is room, too, while it holds only fragments: waiting would free none. */
    synchronized boolean hasRoom() {
        return (bytes < MAX_BYTES && blocks.size() < MAX_BLOCKS) || first() > lastTransactionEnd;
    }

    synchronized void add(byte[] block) {
        Block.Header header = BlockCodec.readHeader(new ByteReader(block));
        Held held = bytes < MAX_BYTES ? new Held(() -> block, block.length) : new Held(spill(block), 0);
        blocks.add(held);
        bytes += held.bytesInMemory();
        last = header.bookmark();
        lastTransactionEnd = header.endsTransaction() ? last.sequence() : lastTransactionEnd;
    }

    synchronized long lastTransactionEnd() {
        return lastTransactionEnd;
    }

    synchronized void close() {
        freeOverflow();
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
        return blocks.get((int) (sequence - first())).block().get();
    }

    @Override
    public synchronized void staged(long sequence) {
        List<Held> done = blocks.subList(0, (int) Math.max(0, sequence - first() + 1));
        done.forEach(held -> bytes -= held.bytesInMemory());
        done.clear();
        if (blocks.stream().allMatch(held -> held.bytesInMemory() > 0)) {
            freeOverflow();
        }
    }

    @Override
    public String remedy() {
        return "run this again, and it goes on from what the staging area has";
    }

    /** Returns the means to read the block back. */
    private Supplier<byte[]> spill(byte[] block) {
        if (overflow == null) {
            overflow = ScratchFile.in(Path.of(System.getProperty("java.io.tmpdir")), DiskBudget.WORK);
        }
        ScratchFile file = overflow;
        long offset = file.append(block);
        return () -> file.read(offset);
    }

    private void freeOverflow() {
        try (ScratchFile done = overflow) {
            overflow = null;
        }
    }
}
