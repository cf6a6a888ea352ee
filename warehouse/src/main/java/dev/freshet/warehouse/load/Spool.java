package dev.freshet.warehouse.load;

import dev.freshet.records.Messages;
import dev.freshet.warehouse.WarehouseException;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Numbered runs of bytes: in memory while a shared allowance lasts, then in a scratch file that vanishes when it is
 * closed or the process dies. A disk that fails is an outage, and leaves the spool as it was.
 */
public final class Spool implements AutoCloseable {
    private sealed interface Run {}

    private record InMemory(byte[] bytes) implements Run {}

    private record OnDisk(FileChannel file, long offset, int length, int checksum) implements Run {}

    private final Path scratch;
    private final Semaphore freeBytes;
    private final List<Run> runs = new ArrayList<>();
    private @Nullable FileChannel file;
    private long fileBytes;
    private int heldBytes;
    private boolean closed;

    public Spool(Path scratch, Semaphore freeBytes) {
        this.scratch = scratch;
        this.freeBytes = freeBytes;
    }

    /** Takes over the array, and returns its number. */
    public synchronized int add(byte[] bytes) {
        requireOpen();
        if (freeBytes.tryAcquire(bytes.length)) {
            heldBytes += bytes.length;
            runs.add(new InMemory(bytes));
        } else {
            runs.add(spill(bytes));
        }
        return runs.size() - 1;
    }

    public synchronized byte[] get(int number) {
        requireOpen();
        Run run = runs.get(number);
        return run instanceof InMemory held ? held.bytes() : readBack((OnDisk) run);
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
        } catch (IOException e) {
            LoggerFactory.getLogger(Spool.class).warn("{}: cannot close a file: {}", scratch, Messages.reason(e));
        }
    }

    private OnDisk spill(byte[] bytes) {
        try {
            if (file == null) {
                Path path = Files.createTempFile(Files.createDirectories(scratch), "spool", null);
                file = FileChannel.open(
                        path, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
            }
            OnDisk run = new OnDisk(file, fileBytes, bytes.length, checksum(bytes));
            for (int done = 0; done < bytes.length; ) {
                done += file.write(window(bytes, done), fileBytes + done);
            }
            fileBytes += bytes.length;
            return run;
        } catch (IOException e) {
            throw outage("write", e);
        }
    }

    private byte[] readBack(OnDisk run) {
        byte[] bytes = new byte[run.length()];
        try {
            for (int done = 0; done < bytes.length; ) {
                int read = run.file().read(window(bytes, done), run.offset() + done);
                if (read < 0) {
                    throw new EOFException("it ends early");
                }
                done += read;
            }
        } catch (IOException e) {
            throw outage("read", e);
        }
        if (checksum(bytes) != run.checksum()) {
            throw new WarehouseException(
                    WarehouseException.Kind.FATAL,
                    scratch + ": a scratch file is damaged; check that disk, and start again: nothing is lost");
        }
        return bytes;
    }

    private static int checksum(byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        return (int) crc.getValue();
    }

    /** The JDK keeps, for each thread, a native buffer as large as the largest that it has passed to a file. */
    private static ByteBuffer window(byte[] bytes, int from) {
        return ByteBuffer.wrap(bytes, from, Math.min(bytes.length - from, 128 << 10));
    }

    private void requireOpen() {
        if (closed) {
            throw new WarehouseException(WarehouseException.Kind.OUTAGE, "the staged parts were dropped while in use");
        }
    }

    private WarehouseException outage(String action, IOException cause) {
        return new WarehouseException(
                WarehouseException.Kind.OUTAGE,
                scratch + ": cannot " + action + " a scratch file: " + Messages.reason(cause) + "; check that disk",
                cause);
    }
}
