package dev.freshet.adsa.log;

import dev.freshet.adsa.log.BlockIntake.Peer;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.Block;
import dev.freshet.records.block.BlockCodec;
import dev.freshet.records.block.Instruction;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.log.Disk;
import dev.freshet.records.log.SegmentLog;
import dev.freshet.records.log.SegmentReader;
import dev.freshet.records.type.Times;
import dev.freshet.records.wire.Frame;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The staging log's logic, with no thread. Calls collect work; {@link #step} appends it, syncs once, and only then
 * answers. Blocks enter in the order they came, so a large transaction that waits for room is not starved by small
 * ones. Any exception is fatal.
 */
public final class LogAppender implements BlockIntake, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LogAppender.class);
    private static final String OWN_SENDER = "freshet reconcile";
    private static final long NOTABLE_CLOCK_LAG_MICROS = 60 * Times.MICROS_PER_SECOND;

    private final Disk disk;
    private LogLimits settings;
    private final InstantSource clock;
    private final SenderTable senders;
    private final LogMetadata metadata;
    private final SegmentLog log;
    /** Follows the warehouse through the log, so that a backlog's senders need not be kept in memory. */
    private final SegmentReader loaded;

    private final Map<Long, Long> rejectsByPosition = new HashMap<>();
    private final Deque<Offer> waiting = new ArrayDeque<>();
    private long appendedBytes;
    private boolean diskFullLogged;
    private boolean clockLagLogged;
    private boolean paused;
    private String stall = "";

    /** Whether the last step left blocks waiting for room. Between steps, blocks also wait that have only just come. */
    private boolean lackedRoom;

    private BooleanSupplier heldBack = () -> false;

    /** Recovers the log on the disk, or starts one with that id. */
    public LogAppender(Disk disk, LogLimits settings, InstantSource clock, String newId) {
        this.disk = disk;
        this.settings = settings;
        this.clock = clock;
        this.senders = new SenderTable(disk);
        this.metadata = new LogMetadata(newId, senders);
        this.log = SegmentLog.open(disk, metadata, settings.maxBytes());
        this.loaded = log.readAfter(log.first() - 1);
        if (log.cutBytes() > 0) {
            LOG.warn("{}: cut {} bytes of an unfinished write off the log", disk, log.cutBytes());
        }
    }

    public String id() {
        return metadata.id();
    }

    /** For any thread. */
    public long firstPosition() {
        return log.first();
    }

    /** For any thread. */
    public long lastPosition() {
        return log.last();
    }

    /** For any thread. */
    public EntryReader readAfter(long position) {
        return new EntryReader(log.readAfter(position));
    }

    @Override
    public void attach(Peer peer) {
        if (!metadata.hasRoomFor(peer.sender())) {
            peer.reply(new Frame.Refusal(
                    Fault.ENVIRONMENT, "the log cannot remember more senders; send under a name that it knows"));
            return;
        }
        senders.attach(peer);
    }

    @Override
    public void offer(Peer peer, byte[] block, Runnable released) {
        waiting.add(new Offer(peer, block, released));
    }

    @Override
    public void detach(Peer peer) {
        senders.detach(peer);
        // At once, or a sender that reconnects to a full log would pile up copies.
        waiting.removeIf(offer -> offer.releaseIfFrom(peer));
    }

    /** A tick is a few bytes, so only a full disk holds it back, and then it is left out. */
    public void appendTick() {
        if (!paused && log.diskRoomInBytes() > 0) {
            log.append(stamp());
        }
    }

    /** Appends them one after another, whatever the log's bound, and returns the last one's position once it is synced. */
    public long append(List<Instruction> instructions) {
        instructions.forEach(instruction -> log.append(stamp(), StoredEntry.body(instruction)));
        log.sync();
        return log.last();
    }

    /** The same for changes that the staging area has found itself, as one transaction. They pass a pause. */
    public long appendOwn(byte[] changes) {
        SenderState sender = senders.get(OWN_SENDER);
        byte[] block = BlockCodec.seal(OWN_SENDER, 0, sender.received(), "", true, changes);
        log.append(stamp(), block);
        sender.appended(BlockCodec.readHeader(new ByteReader(block)).bookmark(), metadata.latestMicros());
        log.sync();
        return log.last();
    }

    /** While it is paused, blocks wait as they do for room, and ticks are left out. */
    public void pause(boolean pauses) {
        paused = pauses;
    }

    public void configure(LogLimits changed) {
        settings = changed;
        log.resize(changed.maxBytes());
    }

    /** Blocks also wait whenever the condition holds. */
    public void holdBackWhile(BooleanSupplier condition) {
        heldBack = condition;
    }

    /** Says why rows do not reach the warehouse, which connected senders then hear; empty once they do again. */
    public void stalled(String reason) {
        stall = reason;
        senders.byName().values().forEach(sender -> sender.tellStall(reason));
    }

    public void rejected(long position, long count) {
        if (position >= loaded.nextNumber()) {
            rejectsByPosition.merge(position, count, Long::sum);
        }
    }

    public void loadedThrough(long position) {
        while (loaded.hasNext() && loaded.nextNumber() <= position) {
            Long rejected = rejectsByPosition.remove(loaded.nextNumber());
            Block.Header header = new StoredEntry(loaded.next()).header();
            if (header != null) {
                SenderState sender = senders.get(header.sender());
                sender.loaded(header.bookmark().sequence(), rejected == null ? 0 : rejected);
                senders.markUnanswered(sender);
            }
        }
    }

    public void trimThrough(long position) {
        loadedThrough(position);
        log.trimThrough(position);
    }

    public void step() {
        while (!paused && !waiting.isEmpty() && !heldBack.getAsBoolean() && admit(waiting.element())) {
            waiting.remove().released().run();
        }
        lackedRoom = !paused && !waiting.isEmpty();
        log.sync();
        senders.answerEach(sender -> {
            sender.answer();
            sender.tellStall(stall);
        });
    }

    /** Whether blocks wait for room. The disk may gain some at any time, so step again now and then. */
    public boolean isHoldingBack() {
        return !waiting.isEmpty();
    }

    /** Whether trimming would free room that senders need now or soon. */
    public boolean isNearlyFull() {
        return log.isTrimmable() && (isHoldingBack() || log.sizeInBytes() > settings.maxBytes() / 2);
    }

    /** Of all senders' blocks, since the start. */
    long appendedBytes() {
        return appendedBytes;
    }

    LogStatus status() {
        long nowMicros = Times.truncatedMicros(clock.instant());
        return new LogStatus(
                log.sizeInBytes(),
                appendedBytes,
                Math.max(0, Math.min(settings.maxBytes() - log.sizeInBytes(), log.diskRoomInBytes())),
                lackedRoom,
                metadata.longestWait(nowMicros),
                metadata.foremostSenders(LogStatus.MOST_SENDERS, nowMicros),
                senders.byName().size());
    }

    /** Hangs up on nobody: connections belong to the ingest. */
    @Override
    public void close() {
        try (log;
                loaded) {
            senders.detachAll();
        }
    }

    /** Whether the block is dealt with. If not, it must wait for room. */
    private boolean admit(Offer offer) {
        SenderState sender = senders.get(offer.peer().sender());
        byte[] block = offer.block();
        Block.Header header = BlockCodec.readHeader(new ByteReader(block));
        return !DuplicateBlockFilter.passes(sender, offer.peer(), header, block)
                || sender.refuseIfOver(settings.maxBytes(), block)
                || store(sender, header, block);
    }

    private boolean store(SenderState sender, Block.Header header, byte[] block) {
        long transactionBytes = sender.heldBytes() + block.length;
        if (!diskHasRoom(header.endsTransaction() ? transactionBytes : block.length)) {
            return refuseIfItFilledTheDisk(sender);
        } else if (!header.endsTransaction()) {
            sender.hold(block, header.bookmark());
        } else if (transactionBytes > log.roomInBytes()) {
            return false;
        } else {
            byte[] stamp = stamp();
            sender.drainFragments(fragment -> log.append(stamp, fragment));
            log.append(stamp, block);
            sender.appended(header.bookmark(), metadata.latestMicros());
            appendedBytes += transactionBytes;
            senders.markUnanswered(sender);
        }
        return true;
    }

    /** A transaction whose own fragments are what fills the disk would hold everyone back for ever. */
    private boolean refuseIfItFilledTheDisk(SenderState sender) {
        boolean hopeless = sender.heldBytes() > Block.MAX_BYTES && !log.isTrimmable();
        if (hopeless) {
            sender.refuse(Fault.ENVIRONMENT, "the log's disk has no room for twice this transaction; free some");
        }
        return hopeless;
    }

    private boolean diskHasRoom(long bytes) {
        boolean hasRoom = bytes <= log.diskRoomInBytes();
        if (!hasRoom && !diskFullLogged) {
            LOG.warn("{}: the disk is nearly full; senders are held back until there is room", disk);
        }
        diskFullLogged = !hasRoom;
        return hasRoom;
    }

    private byte[] stamp() {
        long nowMicros = Times.truncatedMicros(clock.instant());
        long stagedMicros = metadata.advanceTo(nowMicros);
        boolean behind = stagedMicros - nowMicros > NOTABLE_CLOCK_LAG_MICROS;
        if (behind && !clockLagLogged) {
            LOG.warn(
                    "{}: the clock is behind the log, which has reached {}; until it catches up, changes are staged a"
                            + " microsecond apart from that time on. If the clock is wrong now, set it",
                    disk,
                    Times.instant(stagedMicros));
        }
        clockLagLogged = behind;
        return behind ? StoredEntry.stamp(stagedMicros, nowMicros) : StoredEntry.stamp(stagedMicros);
    }

    private record Offer(Peer peer, byte[] block, Runnable released) {
        boolean releaseIfFrom(Peer gone) {
            if (peer.equals(gone)) {
                released.run();
            }
            return peer.equals(gone);
        }
    }
}
