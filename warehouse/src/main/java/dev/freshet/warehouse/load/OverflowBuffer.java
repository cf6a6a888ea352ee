package dev.freshet.warehouse.load;

import static java.util.Objects.requireNonNull;

import dev.freshet.records.FreshetException;
import dev.freshet.records.block.Origins;
import dev.freshet.records.block.Reject;
import dev.freshet.records.block.RejectCodec;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.PackCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Schema;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Stands before a loader, and keeps on disk what that has no room for, so that a slow or halted group does not stall
 * the engine and with it the others. While the loader has room, everything passes straight through. Nothing here has
 * to last: the log still has it all.
 */
public final class OverflowBuffer implements LoadIntake, AutoCloseable {
    private static final int CHUNK_BYTES = 256 << 10;
    private static final int ROWS = 0;
    private static final int REJECT = 1;
    private static final int COMPLETE = 2;

    private final LoadIntake loader;
    private final long maxBytes;
    private final Consumer<FreshetException> onFailure;
    private final Map<String, Schema> schemas = new HashMap<>();

    // Calls wait here in order: those being read, the chunks on disk, and the chunk being written.
    private ByteReader oldest = new ByteReader(new byte[0]);
    private final DiskQueue chunks;
    private ByteWriter newest = new ByteWriter();

    private boolean diskRefused;
    private boolean closed;

    /**
     * Its owner is to {@link #refill} the loader whenever that has room again.
     *
     * @param maxBytes what the disk may hold, beyond which the engine waits after all
     * @param onFailure hears if what was written cannot be read back
     */
    public OverflowBuffer(
            LoadIntake loader, LoadSettings settings, long maxBytes, Consumer<FreshetException> onFailure) {
        this.loader = loader;
        this.maxBytes = maxBytes;
        this.onFailure = onFailure;
        this.chunks = new DiskQueue(settings.scratch());
        settings.tables().forEach(table -> schemas.put(table.name(), table.schema()));
    }

    @Override
    public long position() {
        return loader.position();
    }

    @Override
    public synchronized boolean hasRoom() {
        return !closed && !diskRefused && chunks.bytes() < maxBytes;
    }

    @Override
    public synchronized void add(String table, RowPack pack, Origins origins) {
        if (passesThrough()) {
            loader.add(table, pack, origins);
            return;
        }
        int most = Limits.maxPackRows(pack.schema().size());
        for (int from = 0; from < pack.size(); from += most) {
            newest.writeByte(ROWS).writeString(table);
            RowPack slice = pack.causedFrom(0).slice(from, Math.min(pack.size(), from + most));
            PackCodec.write(slice, newest);
            origins.byCause(slice).write(newest);
            spillIfFull();
        }
    }

    @Override
    public synchronized void reject(Reject reject) {
        if (passesThrough()) {
            loader.reject(reject);
            return;
        }
        RejectCodec.write(reject, newest.writeByte(REJECT));
        spillIfFull();
    }

    @Override
    public synchronized void complete(long position, long stagedMicros, boolean endsTransaction) {
        if (passesThrough()) {
            loader.complete(position, stagedMicros, endsTransaction);
            return;
        }
        newest.writeByte(COMPLETE).writeLong(position).writeLong(stagedMicros).writeBoolean(endsTransaction);
        spillIfFull();
    }

    @Override
    public void flushThrough(long position) {
        loader.flushThrough(position);
    }

    /** Passes on what waits, for as long as the loader has room. The engine can go on adding meanwhile. */
    public void refill() {
        try {
            boolean more = true;
            while (more) {
                more = passOnOne();
            }
        } catch (FreshetException unreadable) {
            close();
            onFailure.accept(unreadable);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        chunks.close();
    }

    private boolean passesThrough() {
        return !closed && isEmpty() && loader.hasRoom();
    }

    private boolean isEmpty() {
        return oldest.remaining() == 0 && chunks.bytes() == 0 && newest.size() == 0;
    }

    private void spillIfFull() {
        if (newest.size() >= CHUNK_BYTES && !closed) {
            try {
                chunks.add(newest.toByteArray());
                newest = new ByteWriter();
                diskRefused = false;
            } catch (FreshetException full) {
                // The chunk stays in memory, and the engine waits until the loader has taken it.
                diskRefused = true;
            }
        }
    }

    private synchronized boolean passOnOne() {
        if (closed || isEmpty() || !loader.hasRoom()) {
            return false;
        } else if (oldest.remaining() == 0) {
            oldest = new ByteReader(chunks.bytes() > 0 ? chunks.remove() : takeNewest());
        }
        ByteReader in = oldest;
        switch (in.readByte()) {
            case ROWS -> {
                String table = in.readString();
                RowPack pack = PackCodec.read(requireNonNull(schemas.get(table)), in);
                loader.add(table, pack, Origins.read(in, pack.size()));
            }
            case REJECT -> loader.reject(RejectCodec.read(in));
            default -> loader.complete(in.readLong(), in.readLong(), in.readBoolean());
        }
        return true;
    }

    private byte[] takeNewest() {
        byte[] bytes = newest.toByteArray();
        newest = new ByteWriter();
        diskRefused = false;
        return bytes;
    }
}
