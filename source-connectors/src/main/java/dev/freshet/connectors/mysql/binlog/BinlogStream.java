package dev.freshet.connectors.mysql.binlog;

import dev.freshet.connectors.mysql.server.BinlogPosition;
import dev.freshet.connectors.mysql.server.ServerAddress;
import dev.freshet.records.BackgroundThread;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.bytes.LittleEndian;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** The events from a position on. A thread of its own reads them ahead. */
public final class BinlogStream implements AutoCloseable {
    private static final int QUEUE_BYTES = 8 << 20;
    private static final int CHECKSUM_BYTES = 4;
    private static final Duration HEARTBEAT = Duration.ofSeconds(2);
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(30);

    /** Follows the last event in the queue. */
    private static final byte[] END = {};

    private final ServerAddress address;
    private final DumpConnection connection;
    private final BackgroundThread thread = BackgroundThread.of("binlog receiver", this::receive);
    private final BlockingQueue<byte[]> queue = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(QUEUE_BYTES);
    private volatile FreshetException failure;
    private boolean checksummed;
    private Duration silence = Duration.ZERO;

    private BinlogStream(ServerAddress address, BinlogPosition start) {
        this.address = address;
        this.failure = address.failure(0, "its binlog could not be read on", null);
        this.connection = DumpConnection.open(address, start, HEARTBEAT);
    }

    public static BinlogStream open(ServerAddress address, BinlogPosition start) {
        BinlogStream stream = new BinlogStream(address, start);
        stream.thread.start();
        return stream;
    }

    /** The next event, or null if none comes in time. */
    public @Nullable BinlogEvent next(Duration timeout) throws InterruptedException {
        byte[] bytes = queue.poll(timeout.toNanos(), TimeUnit.NANOSECONDS);
        silence = bytes == null ? silence.plus(timeout) : Duration.ZERO;
        if (silence.compareTo(LONGEST_SILENCE) > 0) {
            throw new FreshetException(Fault.ENVIRONMENT, address + " has fallen silent");
        } else if (bytes == null) {
            return null;
        } else if (bytes.length == 0) {
            throw failure;
        }
        room.release(weight(bytes));
        return withoutChecksum(bytes);
    }

    public boolean hasMore() {
        return !queue.isEmpty();
    }

    @Override
    public void close() {
        thread.interrupt();
        connection.close();
    }

    private BinlogEvent withoutChecksum(byte[] bytes) {
        BinlogEvent whole = new BinlogEvent(bytes, bytes.length);
        int end = bytes.length - CHECKSUM_BYTES;
        if (whole.type() == BinlogEvent.FORMAT) {
            checksummed = bytes[end - 1] == 1;
            return whole;
        }
        CRC32 checksum = new CRC32();
        checksum.update(bytes, 0, end);
        if ((int) checksum.getValue() == LittleEndian.getInt(bytes, end)) {
            return new BinlogEvent(bytes, checksummed || whole.type() == BinlogEvent.ROTATE ? end : bytes.length);
        } else if (checksummed && whole.nextOffset() != 0) {
            throw new FreshetException(Fault.ENVIRONMENT, address + " sent an event with a wrong checksum");
        }
        return whole;
    }

    private void receive() throws InterruptedException {
        try {
            while (true) {
                byte[] event = connection.readEvent();
                room.acquire(weight(event));
                queue.add(event);
            }
        } catch (FreshetException e) {
            failure = e;
        } finally {
            queue.add(END);
        }
    }

    private static int weight(byte[] event) {
        return Math.min(QUEUE_BYTES, event.length);
    }
}
