package dev.freshet.regulator.internal;

import dev.freshet.records.block.Block;
import dev.freshet.records.block.BlockCodec;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.ChangesCodec;
import dev.freshet.records.wire.Frame;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends a source that can be read again, such as a file. It needs no spool: the staging area keeps the cursor, and
 * after a crash the source reads on from there. One thread sends; any may ask for {@link #progress}.
 */
public final class DirectSender implements AutoCloseable {
    private static final SecureRandom RUNS = new SecureRandom();
    private static final int MAX_MILESTONES = 4_096;
    private static final Duration STALL_CHECK_INTERVAL = Duration.ofMillis(200);

    private final String sender;
    private final long run = RUNS.nextLong();
    private final MemoryOutbox window = new MemoryOutbox();
    private final ChangesCodec codec = new ChangesCodec();
    /** The rows sent through each block that is not known to be loaded, and through the last that is. */
    private final NavigableMap<Long, Long> milestones = new TreeMap<>();

    private final SenderLink link;

    /** The rows that this sender was given, unreadable ones included, by how far they have come. */
    public record Progress(long sentRows, long stagedRows, long loadedRows, long rejectedRows) {}

    private DirectSender(Endpoint endpoint, String sender, Duration patience, @Nullable ColumnApproval approval) {
        this.sender = Block.requireSender(sender);
        this.milestones.put(0L, 0L);
        Frame.Hello hello = new Frame.Hello(Frame.VERSION, sender, run, endpoint.tokenOrNone(), true, approval != null);
        this.link = SenderLink.open(endpoint, hello, window, patience, approval);
    }

    /** Connects. This and every later wait gives up once the staging area has been out of reach for the patience. */
    public static DirectSender connect(Endpoint endpoint, String sender, Duration patience)
            throws InterruptedException {
        return connect(endpoint, sender, patience, null);
    }

    /** The same, for a sender that must not go on under another plan than it has read its rows for. */
    public static DirectSender connect(
            Endpoint endpoint, String sender, Duration patience, @Nullable ColumnApproval approval)
            throws InterruptedException {
        DirectSender direct = new DirectSender(endpoint, sender, patience, approval);
        try {
            direct.link.await(BlockShipper::hasStarted, SenderLink.FOR_EVER);
            return direct;
        } catch (InterruptedException e) {
            direct.close();
            throw e;
        }
    }

    /** The cursor last sent, by this run or as the staging area has it from an earlier one. */
    public Optional<String> cursor() {
        return Optional.of(window.last().cursor()).filter(cursor -> !cursor.isEmpty());
    }

    /** Sends the changes as one transaction, and waits first if too many are not yet staged. */
    public void send(Changes changes, String cursor) throws InterruptedException {
        send(List.of(changes), cursor, true);
    }

    /** Sends one block: whole transactions, or a fragment of one that a later block ends. */
    public void send(List<Changes> changes, String cursor, boolean endsTransaction) throws InterruptedException {
        byte[] encoded = codec.write(changes);
        byte[] block =
                BlockCodec.seal(sender, run, window.last(), Block.requireCursor(cursor), endsTransaction, encoded);
        link.requireAlive();
        link.await(shipper -> window.hasRoom(), SenderLink.FOR_EVER);
        count(
                window.last().sequence() + 1,
                changes.stream()
                        .mapToInt(some -> some.rows().size() + some.unreadable().size())
                        .sum());
        window.add(block);
        link.ship();
    }

    /** Returns at once while the staging area is connected, and else waits for it. Throws if it has refused. */
    public void awaitConnected() throws InterruptedException {
        link.requireAlive();
        link.await(BlockShipper::isWelcomed, SenderLink.FOR_EVER);
    }

    /** Gives a staging area that can be reached some time to stage the transactions that are whole. */
    public void drain(Duration timeout) {
        link.drain(window.lastTransactionEnd(), timeout);
    }

    /** A test, for any thread, of whether the whole transactions that have been sent by now are staged. */
    public BooleanSupplier stagedTest() {
        long sequence = window.lastTransactionEnd();
        return () -> link.read(BlockShipper::staged) >= sequence;
    }

    /** Waits until the log durably holds all that was sent. */
    public void awaitStaged() throws InterruptedException {
        link.await(shipper -> shipper.staged() >= window.last().sequence(), SenderLink.FOR_EVER);
    }

    /** The same, but for the fragments of a transaction that has not been ended. */
    public void awaitTransactionsStaged() throws InterruptedException {
        link.await(shipper -> shipper.staged() >= window.lastTransactionEnd(), SenderLink.FOR_EVER);
    }

    /** Waits until the warehouse has all that this sender ever sent, in earlier runs too. */
    public void awaitLoaded() throws InterruptedException {
        awaitLoaded(SenderLink.FOR_EVER);
    }

    /** The same, but false if the time runs out first. */
    public boolean awaitLoaded(Duration timeout) throws InterruptedException {
        return link.await(shipper -> shipper.loaded() >= window.last().sequence(), timeout);
    }

    /**
     * Tells the listener, a few times a second, why the staging area cannot load, or an empty reason while it can. The
     * listener runs on the senders' thread, so it hears this however long the caller waits, and must not block.
     */
    public void watchStalls(Consumer<String> listener) {
        link.repeat(() -> listener.accept(link.read(BlockShipper::stall)), STALL_CHECK_INTERVAL);
    }

    public synchronized Progress progress() {
        return link.read(shipper -> new Progress(
                rowsThrough(Long.MAX_VALUE),
                rowsThrough(shipper.staged()),
                rowsThrough(shipper.loaded()),
                shipper.rejectedRows()));
    }

    /** Hangs up at once. What is not staged by then is sent by the next run. */
    @Override
    public void close() {
        link.close();
        window.close();
    }

    private synchronized void count(long sequence, int rows) {
        long total = rowsThrough(sequence) + rows;
        Long loaded = milestones.floorKey(link.read(BlockShipper::loaded));
        milestones.headMap(Objects.requireNonNullElse(loaded, 0L)).clear();
        if (milestones.size() == MAX_MILESTONES) {
            milestones.pollLastEntry();
        }
        milestones.put(sequence, total);
    }

    private long rowsThrough(long sequence) {
        var milestone = milestones.floorEntry(sequence);
        return milestone == null ? 0 : milestone.getValue();
    }
}
