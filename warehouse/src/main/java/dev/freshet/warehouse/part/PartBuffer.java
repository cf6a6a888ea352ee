package dev.freshet.warehouse.part;

import dev.freshet.warehouse.Part;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;

/** Keeps the parts of one commit: as objects while a shared allowance of memory lasts, and then encoded, on disk. */
public final class PartBuffer implements AutoCloseable {
    private record InMemory(Part decoded, PartCodec codec, long sizeInBytes) implements PendingPart {
        @Override
        public String table() {
            return decoded.table();
        }

        @Override
        public byte[] encoded() {
            return codec.encode(decoded);
        }
    }

    private record Spooled(SpillBuffer spool, int number, PartCodec codec, long sizeInBytes) implements PendingPart {
        @Override
        public String table() {
            return codec.table().name();
        }

        @Override
        public Part decoded() {
            return codec.decode(encoded());
        }

        @Override
        public byte[] encoded() {
            return spool.get(number);
        }
    }

    private final Semaphore freeBytes;
    private final SpillBuffer spool;
    private int heldBytes;
    private boolean closed;

    public PartBuffer(Path scratch, Semaphore freeBytes) {
        this.freeBytes = freeBytes;
        this.spool = new SpillBuffer(scratch, freeBytes);
    }

    public synchronized PendingPart keep(Part part, PartCodec codec) {
        int bytes = (int) Math.min(Integer.MAX_VALUE, part.retainedBytes());
        if (closed || !freeBytes.tryAcquire(bytes)) {
            return keep(codec.encode(part), codec);
        }
        heldBytes += bytes;
        return new InMemory(part, codec, bytes);
    }

    /** Takes over the array. */
    public PendingPart keep(byte[] encoded, PartCodec codec) {
        return new Spooled(spool, spool.add(encoded), codec, encoded.length);
    }

    @Override
    public synchronized void close() {
        closed = true;
        freeBytes.release(heldBytes);
        heldBytes = 0;
        spool.close();
    }
}
