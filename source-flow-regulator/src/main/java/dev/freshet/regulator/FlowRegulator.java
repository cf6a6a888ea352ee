package dev.freshet.regulator;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.block.Block;
import dev.freshet.records.log.LocalDisk;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.net.Secret;
import dev.freshet.records.net.Tls;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Schema;
import dev.freshet.regulator.internal.BlockShipper;
import dev.freshet.regulator.internal.Endpoint;
import dev.freshet.regulator.internal.SenderLink;
import dev.freshet.regulator.internal.SpoolOutbox;
import java.io.File;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Sends a program's changes to Freshet, exactly once. They go to a spool on this machine's disk first, so it works
 * while the staging area is down. Any thread may call it. Failures are {@link FreshetException}s.
 *
 * <pre>{@code
 * try (FlowRegulator regulator = FlowRegulator.builder("till-7", Path.of("spool")).open()) {
 *     Source sales = regulator.source("sales", Schema.parse("id: bigint not null", "amount: decimal(12,2)"));
 *     sales.insert(1, new BigDecimal("12.50"));
 *     regulator.awaitLoaded();
 * }
 * }</pre>
 */
public final class FlowRegulator implements AutoCloseable {
    private static final Duration CLOSING_PATIENCE = Duration.ofSeconds(10);

    private final SpoolOutbox spool;
    private final SenderLink link;
    private final BatchEncoder encoder;
    private final SpoolWriter spoolWriter;
    private final Map<String, Source> sources = new HashMap<>();
    private final List<Source> sourcesByIndex = new CopyOnWriteArrayList<>();
    private final AtomicBoolean closed = new AtomicBoolean();

    private FlowRegulator(Builder settings) {
        long run = new SecureRandom().nextLong();
        Endpoint endpoint = new Endpoint(settings.address, settings.tls, settings.token);
        String sender = settings.sender;
        Duration leftOverAge = sinceLastWrite(settings.spool);
        this.spool = new SpoolOutbox(LocalDisk.lock(settings.spool), sender, run, settings.maxSpoolBytes);
        this.link = SenderLink.open(endpoint, sender, run, spool, SenderLink.FOR_EVER);
        this.encoder = new BatchEncoder(sender, sourcesByIndex);
        this.spoolWriter = new SpoolWriter(spool, link, encoder, settings.whenFull, settings.linger);
        spoolWriter.start();
        new BacklogReporter(spool, link, sourcesByIndex).start(leftOverAge);
    }

    /** Blocks carry no time, so the newest file tells how long the rows of an earlier run have waited at least. */
    private static Duration sinceLastWrite(Path folder) {
        File[] files = Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0]);
        long nowMillis = System.currentTimeMillis();
        long writtenMillis =
                Arrays.stream(files).mapToLong(File::lastModified).max().orElse(nowMillis);
        return Duration.ofMillis(Math.max(0, nowMillis - writtenMillis));
    }

    /**
     * Starts to set one up.
     *
     * @param sender a name that no other sender to this staging area has, and that stays with the spool
     * @param spool a folder of its own, which must outlive the program
     */
    public static Builder builder(String sender, Path spool) {
        return new Builder(Block.requireSender(sender), spool);
    }

    /**
     * Declares one of the pipeline's sources. The columns are matched by name.
     *
     * @param key the columns of its key, so that a delete need give no others
     */
    public synchronized Source source(String name, Schema schema, String... key) {
        String place = "source " + Messages.quote(name);
        if (schema.size() == 0 || schema.size() > Limits.MAX_COLUMNS) {
            throw new FreshetException(Fault.USAGE, place + " needs 1 to " + Limits.MAX_COLUMNS + " columns");
        } else if (sources.size() == Block.MAX_SOURCES && !sources.containsKey(name)) {
            throw new FreshetException(Fault.USAGE, "one regulator serves at most " + Block.MAX_SOURCES + " sources");
        }
        int[] keyColumns;
        try {
            keyColumns = schema.indexesOf(List.of(key));
        } catch (IllegalArgumentException e) {
            throw new FreshetException(Fault.USAGE, "the key of " + place + ": " + e.getMessage(), e);
        }
        int index = sources.size();
        Source source = sources.computeIfAbsent(name, unknown -> new Source(this, index, name, schema, keyColumns));
        if (source.index() == index) {
            sourcesByIndex.add(source);
        } else if (!source.schema().equals(schema) || !Arrays.equals(source.key(), keyColumns)) {
            throw new FreshetException(Fault.USAGE, place + " is already declared, with other columns or another key");
        }
        return source;
    }

    public Transaction begin() {
        return new Transaction(this, spool, spoolWriter, encoder);
    }

    /** The last cursor committed. After a crash it is that of the last transaction that was kept: read on from there. */
    public Optional<String> cursor() {
        return Optional.of(spoolWriter.cursor()).filter(cursor -> !cursor.isEmpty());
    }

    /** Returns once all commits so far are durable in the spool, from where they will be delivered. */
    public void flush() {
        spoolWriter.flush();
        link.requireAlive();
    }

    /** Waits until the warehouse has all commits so far, those of earlier runs included. */
    public void awaitLoaded() throws InterruptedException {
        awaitLoaded(SenderLink.FOR_EVER);
    }

    /** The same, but false if the time runs out first. */
    public boolean awaitLoaded(Duration timeout) throws InterruptedException {
        flush();
        long last = spool.last().sequence();
        return link.await(shipper -> shipper.hasStarted() && shipper.loaded() >= last, timeout);
    }

    /** How many rows the pipeline has rejected, of those delivered since {@code open}. */
    public long rejectedRows() {
        return link.read(BlockShipper::rejectedRows);
    }

    /**
     * Flushes, and gives a staging area that can be reached ten seconds to take the rest. What is left waits in the
     * spool for the next start. A refusal that no other call has reported is thrown here.
     */
    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            try (spool;
                    link) {
                spoolWriter.close();
                link.drain(spool.last().sequence(), CLOSING_PATIENCE);
            }
        }
    }

    /** A regulator's settings. */
    public static final class Builder {
        private final String sender;
        private final Path spool;
        private InetSocketAddress address = Addresses.loopback(7420);
        private @Nullable SSLContext tls;
        private @Nullable Secret token;
        private long maxSpoolBytes = 4L << 30;
        private WhenFull whenFull = WhenFull.BLOCK;
        private Duration linger = Duration.ofMillis(1);

        private Builder(String sender, Path spool) {
            this.sender = sender;
            this.spool = spool;
        }

        /** Where the staging area listens, as {@code HOST:PORT}. The default is {@code 127.0.0.1:7420}. */
        public Builder to(String hostAndPort) {
            return to(Addresses.parse(hostAndPort));
        }

        public Builder to(InetSocketAddress stagingArea) {
            address = stagingArea;
            return this;
        }

        /** Uses TLS, and trusts just the certificates in this PEM file. */
        public Builder tls(Path trustedCertificates) {
            return tls(Tls.client(trustedCertificates));
        }

        public Builder tls(SSLContext context) {
            tls = context;
            return this;
        }

        public Builder token(String secret) {
            token = new Secret(secret);
            return this;
        }

        /** The spool's bound, and so a transaction's. The default is 4 GiB. */
        public Builder maxSpoolBytes(long bytes) {
            if (bytes <= 0) {
                throw new FreshetException(Fault.USAGE, "maxSpoolBytes must be more than 0");
            }
            maxSpoolBytes = bytes;
            return this;
        }

        /** The default is to block. */
        public Builder whenFull(WhenFull choice) {
            whenFull = choice;
            return this;
        }

        /** How long a commit waits for others to share its block. The default is 1 ms. */
        public Builder linger(Duration time) {
            if (time.isNegative()) {
                throw new FreshetException(Fault.USAGE, "linger cannot be negative");
            }
            linger = time;
            return this;
        }

        /** Locks and recovers the spool, and starts to ship what it holds. It does not wait for the staging area. */
        public FlowRegulator open() {
            return new FlowRegulator(this);
        }
    }
}
