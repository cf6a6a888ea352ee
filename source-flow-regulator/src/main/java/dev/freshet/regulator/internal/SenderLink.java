package dev.freshet.regulator.internal;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.type.Field;
import dev.freshet.records.wire.Frame;
import dev.freshet.records.wire.SourceProgress;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a {@link BlockShipper} connected, and lets other threads wait on its progress. */
public final class SenderLink implements AutoCloseable {
    /** As a patience or a timeout. */
    public static final Duration FOR_EVER = Duration.ofNanos(Long.MAX_VALUE);

    private static final Logger LOG = LoggerFactory.getLogger(SenderLink.class);
    /** One daemon thread serves all senders of a process, so that a sender costs no more than its socket. */
    private static final EventLoop LOOP = new MultiThreadIoEventLoopGroup(
                    1, new DefaultThreadFactory("freshet-sender", true), NioIoHandler.newFactory())
            .next();

    private static final long FIRST_BACK_OFF_MILLIS = 20;
    private static final long LAST_BACK_OFF_MILLIS = 2_000;

    private final Endpoint endpoint;
    private final BlockShipper shipper;
    private final Duration patience;
    private final @Nullable ColumnApproval approval;
    private final Map<String, List<Field>> servedColumns = new HashMap<>();
    private @Nullable Channel channel;
    private long backOffMillis = FIRST_BACK_OFF_MILLIS;
    private long outageStartNanos = System.nanoTime();
    private String outageReason = "no answer";
    private boolean outageLogged;
    private long endedTries;
    /** What turns a moment here into one that is no later on the staging area's clock. It holds for one connection. */
    private OptionalLong clockOffsetNanos = OptionalLong.empty();

    private volatile @Nullable FreshetException failure;
    private volatile boolean failureThrown;

    private SenderLink(Endpoint endpoint, BlockShipper shipper, Duration patience, @Nullable ColumnApproval approval) {
        this.endpoint = endpoint;
        this.shipper = shipper;
        this.patience = patience;
        this.approval = approval;
    }

    /** Starts to connect. A wait fails once the staging area has been out of reach for {@code patience}. */
    public static SenderLink open(Endpoint endpoint, String sender, long run, BlockOutbox outbox, Duration patience) {
        return open(endpoint, new Frame.Hello(sender, run, endpoint.tokenOrNone()), outbox, patience, null);
    }

    /** {@code approval} is for a hello that wants the sources' columns. */
    static SenderLink open(
            Endpoint endpoint,
            Frame.Hello hello,
            BlockOutbox outbox,
            Duration patience,
            @Nullable ColumnApproval approval) {
        SenderLink link = new SenderLink(endpoint, new BlockShipper(hello, outbox), patience, approval);
        LOOP.execute(link::connect);
        return link;
    }

    /** Waits until the senders' thread has handed all frames so far to the operating system. */
    static void awaitWritten(Duration timeout) {
        LOOP.submit(() -> {}).awaitUninterruptibly(timeout.toMillis());
    }

    /** Runs an action that does not block at this interval, on the senders' thread, until the link ends. */
    public void repeat(Runnable action, Duration interval) {
        Runnable once = () -> {
            if (failure == null) {
                action.run();
                repeat(action, interval);
            }
        };
        var unused = LOOP.schedule(once, interval.toNanos(), TimeUnit.NANOSECONDS);
    }

    /**
     * Tells the staging area how far sources are staged, by moments of {@link System#nanoTime}. Nothing is sent while
     * it is away.
     */
    public synchronized void report(List<SourceProgress> sources) {
        clockOffsetNanos.ifPresent(offset -> drive(connected -> connected.report(
                sources.stream().map(source -> source.shiftedBy(offset)).toList())));
    }

    /** Says that the outbox has grown. */
    public void ship() {
        LOOP.execute(() -> drive(BlockShipper::ship));
    }

    public synchronized <T> T read(Function<BlockShipper, T> view) {
        return view.apply(shipper);
    }

    /** Throws what has ended the link, if anything has. */
    public void requireAlive() {
        FreshetException cause = failure;
        if (cause != null) {
            failureThrown = true;
            throw new FreshetException(cause.fault(), cause.getMessage(), cause);
        }
    }

    /** Waits until the condition holds, and returns false if the time runs out first. */
    public synchronized boolean await(Predicate<BlockShipper> condition, Duration timeout) throws InterruptedException {
        long startNanos = System.nanoTime();
        while (!condition.test(shipper)) {
            long now = System.nanoTime();
            long patienceLeft = shipper.isWelcomed() ? Long.MAX_VALUE : nanos(patience) - (now - outageStartNanos);
            if (patienceLeft <= 0) {
                end(new FreshetException(Fault.ENVIRONMENT, outage() + "; start it, or check the address"));
            }
            requireAlive();
            long timeLeft = nanos(timeout) - (now - startNanos);
            if (timeLeft <= 0) {
                return false;
            }
            TimeUnit.NANOSECONDS.timedWait(this, Math.min(timeLeft, patienceLeft));
        }
        return true;
    }

    /** Gives a staging area that can be reached some time to stage that block, and throws a failure not yet thrown. */
    public synchronized void drain(long sequence, Duration timeout) {
        long triesBefore = endedTries;
        try {
            if (!failureThrown) {
                await(shipper -> shipper.staged() >= sequence || endedTries > triesBefore, timeout);
                requireAlive();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Once this returns, the outbox is left alone. */
    @Override
    public void close() {
        end(new FreshetException(Fault.USAGE, "the sender is closed"));
    }

    /** Runs a step of the shipper. Whatever it throws would be thrown again after a reconnect, so it ends the link. */
    synchronized void drive(Consumer<BlockShipper> step) {
        if (failure != null) {
            return;
        }
        try {
            step.accept(shipper);
        } catch (FreshetException e) {
            fail(e);
        } catch (RuntimeException e) {
            fail(new FreshetException(Fault.ENVIRONMENT, "the sender failed: " + e, e));
        }
        if (shipper.isWelcomed()) {
            backOffMillis = FIRST_BACK_OFF_MILLIS;
            outageLogged = false;
        }
        notifyAll();
    }

    synchronized void received(Frame frame) {
        if (frame instanceof Frame.Clock clock) {
            clockOffsetNanos = OptionalLong.of(clock.nanos() - System.nanoTime());
        } else if (frame instanceof Frame.Columns some && approval != null) {
            servedColumns
                    .computeIfAbsent(some.source(), source -> new ArrayList<>())
                    .addAll(some.columns().fields());
        } else if (frame instanceof Frame.Welcome && approval != null) {
            Map<String, List<Field>> served = Map.copyOf(servedColumns);
            drive(connected -> {
                approval.require(served);
                connected.received(frame);
            });
        } else {
            drive(connected -> connected.received(frame));
        }
    }

    synchronized void lost(String reason) {
        if (failure != null) {
            return;
        } else if (shipper.isWelcomed()) {
            outageStartNanos = System.nanoTime();
        }
        shipper.disconnected();
        servedColumns.clear();
        clockOffsetNanos = OptionalLong.empty();
        outageReason = reason;
        endedTries++;
        if (isUnattended() && !outageLogged) {
            LOG.warn("{}; changes wait in the spool", outage());
            outageLogged = true;
        }
        // At random, so that senders that lost one service do not all come back at once.
        long delayMillis = ThreadLocalRandom.current().nextLong(backOffMillis / 2, backOffMillis);
        backOffMillis = Math.min(LAST_BACK_OFF_MILLIS, backOffMillis * 2);
        var unused = LOOP.schedule(this::connect, delayMillis, TimeUnit.MILLISECONDS);
        notifyAll();
    }

    synchronized void fail(FreshetException cause) {
        if (failure == null && isUnattended()) {
            LOG.error("{}", cause.getMessage());
        }
        end(cause);
    }

    private synchronized void end(FreshetException cause) {
        if (failure == null) {
            failure = cause;
            if (channel != null) {
                var unused = channel.close();
            }
            notifyAll();
        }
    }

    private void connect() {
        if (failure == null) {
            // Outside the lock, since looking a name up can take long.
            adopt(SenderConnection.open(LOOP, endpoint, this));
        }
    }

    private synchronized void adopt(Channel opened) {
        channel = opened;
        if (failure != null) {
            var unused = opened.close();
        }
    }

    /** A caller with a patience is waiting, and reports failures itself. */
    private boolean isUnattended() {
        return patience.equals(FOR_EVER);
    }

    private String outage() {
        return "cannot reach the staging area at " + endpoint + ": " + outageReason;
    }

    private static long nanos(Duration duration) {
        return Math.max(0, TimeUnit.NANOSECONDS.convert(duration));
    }
}
