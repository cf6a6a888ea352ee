package dev.freshet.connectors.mysql;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import com.github.shyiko.mysql.binlog.network.SSLMode;
import com.github.shyiko.mysql.binlog.network.ServerException;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.bytes.LittleEndian;
import java.io.IOException;
import java.net.SocketException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** The events from a position on. The library signs in as a replica and carries them, on a thread of its own. */
final class BinlogStream implements AutoCloseable {
    private static final int QUEUE_BYTES = 8 << 20;
    private static final int CHECKSUM_BYTES = 4;
    private static final Duration HEARTBEAT = Duration.ofSeconds(2);
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(30);

    /** Follows the last event in the queue. */
    private static final byte[] END = {};

    /** Held, or its level would be forgotten. The library tells of every connection, on standard error. */
    private static final Logger LIBRARY_LOG = Logger.getLogger(BinaryLogClient.class.getPackageName());

    private final ServerAddress address;
    private final BinaryLogClient client;
    private final Thread thread = new Thread(this::receive, "freshet-binlog");
    private final BlockingQueue<byte[]> queue = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(QUEUE_BYTES);
    private volatile Exception failure = new IOException("it ended the binlog's stream");
    private boolean checksummed;
    private Duration silence = Duration.ZERO;

    private BinlogStream(ServerAddress address, BinlogPosition start) {
        this.address = address;
        this.client = new BinaryLogClient(
                address.host(),
                address.port(),
                address.user(),
                address.password().reveal());
        // A server drops a replica when another comes with its id.
        client.setServerId(ThreadLocalRandom.current().nextLong(1L << 30, 1L << 31));
        client.setBinlogFilename(start.file());
        client.setBinlogPosition(start.offset());
        client.setSSLMode(SSLMode.valueOf(address.tls()));
        client.setKeepAlive(false);
        client.setUseNonGracefulDisconnect(true);
        client.setConnectTimeout(LONGEST_SILENCE.toMillis());
        client.setHeartbeatInterval(HEARTBEAT.toMillis());
        client.setEventDeserializer(new Passage());
        client.registerLifecycleListener(new BinaryLogClient.AbstractLifecycleListener() {
            @Override
            public void onCommunicationFailure(BinaryLogClient failed, Exception cause) {
                failure = cause;
            }
        });
    }

    static BinlogStream open(ServerAddress address, BinlogPosition start) {
        LIBRARY_LOG.setLevel(Level.OFF);
        BinlogStream stream = new BinlogStream(address, start);
        stream.thread.setDaemon(true);
        stream.thread.start();
        return stream;
    }

    /** The next event, or null if none comes in time. */
    @Nullable
    BinlogEvent next(Duration timeout) throws InterruptedException {
        byte[] bytes = queue.poll(timeout.toNanos(), TimeUnit.NANOSECONDS);
        silence = bytes == null ? silence.plus(timeout) : Duration.ZERO;
        if (silence.compareTo(LONGEST_SILENCE) > 0) {
            throw new FreshetException(Fault.ENVIRONMENT, address + " has fallen silent");
        } else if (bytes == null) {
            return null;
        } else if (bytes.length == 0) {
            Exception cause = failure;
            int code = cause instanceof ServerException refusal ? refusal.getErrorCode() : 0;
            throw address.failure(code, Objects.requireNonNullElse(cause.getMessage(), "it hung up"), cause);
        }
        room.release(weight(bytes));
        return withoutChecksum(bytes);
    }

    boolean hasMore() {
        return !queue.isEmpty();
    }

    @Override
    public void close() {
        thread.interrupt();
        try {
            client.disconnect();
        } catch (IOException e) {
            failure = e;
        }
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

    private void receive() {
        try {
            client.connect();
        } catch (IOException | RuntimeException e) {
            failure = e;
        } finally {
            queue.add(END);
        }
    }

    private static int weight(byte[] event) {
        return Math.min(QUEUE_BYTES, event.length);
    }

    /** Passes events on unread. The library would skip one that it cannot read, with only a line in its log. */
    private final class Passage extends EventDeserializer {
        @Override
        public Event nextEvent(ByteArrayInputStream in) throws IOException {

            try {
                byte[] header = in.read(BinlogEvent.HEADER_BYTES);
                byte[] event = Arrays.copyOf(header, LittleEndian.getInt(header, BinlogEvent.LENGTH_AT));
                in.fill(event, header.length, event.length - header.length);
                room.acquire(weight(event));
                queue.add(event);
            } catch (IOException | InterruptedException | RuntimeException e) {
                // The library gives up only after an exception of this class.
                throw new SocketException(e.toString());
            }
            EventHeaderV4 nothing = new EventHeaderV4();
            nothing.setEventType(EventType.IGNORABLE);
            return new Event(nothing, null);
        }
    }
}
