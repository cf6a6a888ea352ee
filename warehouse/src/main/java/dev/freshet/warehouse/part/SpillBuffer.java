package dev.freshet.warehouse.part;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.log.DiskBudget;
import dev.freshet.records.log.ScratchFile;
import dev.freshet.warehouse.WarehouseException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Numbered runs of bytes: in memory while a shared allowance lasts, then in a scratch file that vanishes when it is
 * closed or the process dies. A disk that fails is an outage, and leaves the spool as it was.
 */
public final class SpillBuffer implements AutoCloseable {
    private final Path scratch;
    private final Semaphore freeBytes;
    private final List<Supplier<byte[]>> runs = new ArrayList<>();
    private @Nullable ScratchFile file;
    private int heldBytes;
    private boolean closed;

    public SpillBuffer(Path scratch, Semaphore freeBytes) {
        this.scratch = scratch;
        this.freeBytes = freeBytes;
    }

    /** Takes over the array, and returns its number. */
    public synchronized int add(byte[] bytes) {
        requireOpen();
        if (freeBytes.tryAcquire(bytes.length)) {
            heldBytes += bytes.length;
            runs.add(() -> bytes);
        } else {
            runs.add(spill(bytes));
        }
        return runs.size() - 1;
    }

    public synchronized byte[] get(int number) {
        requireOpen();
        try {
            return runs.get(number).get();
        } catch (FreshetException e) {
            throw classified(e);
        }
    }

    /** All the runs so far, one after another. */
    public synchronized InputStream stream() {
        int count = runs.size();
        return new InputStream() {
            private InputStream run = nullInputStream();
            private int next;

            @Override
            public int read() throws IOException {
                return unreadRun().read();
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                return unreadRun().read(into, offset, length);
            }

            private InputStream unreadRun() throws IOException {
                while (run.available() == 0 && next < count) {
                    run = new ByteArrayInputStream(get(next++));
                }
                return run;
            }
        };
    }

    @Override
    public synchronized void close() {
        closed = true;
        runs.clear();
        freeBytes.release(heldBytes);
        heldBytes = 0;
        try {
            if (file != null) {
                file.close();
            }
        } catch (FreshetException e) {
            LoggerFactory.getLogger(SpillBuffer.class).warn("{}", e.getMessage());
        }
    }

    /** Returns the means to read the bytes back. */
    private Supplier<byte[]> spill(byte[] bytes) {
        try {
            if (file == null) {
                file = ScratchFile.in(scratch, DiskBudget.WORK);
            }
            ScratchFile holder = file;
            long offset = holder.append(bytes);
            return () -> holder.read(offset);
        } catch (FreshetException e) {
            throw classified(e);
        }
    }

    private void requireOpen() {
        if (closed) {
            throw new WarehouseException(WarehouseException.Kind.OUTAGE, "the staged parts were dropped while in use");
        }
    }

    /** A call that met a failing disk can be repeated, but damaged bytes come back only from the log. */
    private static WarehouseException classified(FreshetException failure) {
        return new WarehouseException(
                failure.fault() == Fault.INTEGRITY ? WarehouseException.Kind.FATAL : WarehouseException.Kind.OUTAGE,
                failure.getMessage(),
                failure);
    }
}
