package dev.freshet.adsa.runtime;

import static java.util.Objects.requireNonNull;

import dev.freshet.adsa.log.BlockIntake;
import dev.freshet.adsa.log.BlockIntake.Peer;
import dev.freshet.adsa.log.StagingLog;
import dev.freshet.engine.flow.Dataflow;
import dev.freshet.engine.flow.FlowOutlet;
import dev.freshet.engine.flow.ForwardingOutlet;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.step.Moment;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.BlockCodec;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.ChangesCodec;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.wire.Frame;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Pauses a source that has more rejects waiting than its {@code max_rejects}. Its blocks reach the log a few at a time,
 * each lot once the steps have judged the last, so a flood is seen before much of it is staged. The gate belongs to the
 * node, because it holds blocks of senders that stay connected while the plan is swapped.
 */
public final class RejectLimitGate implements BlockIntake {
    private record Offer(Peer peer, byte[] block, Runnable released, Set<String> sources) {}

    private static final Logger LOG = LoggerFactory.getLogger(RejectLimitGate.class);
    private static final int LOT_BYTES = 32 << 10;
    private static final long REVIEW_MILLIS = 100;

    private final StagingLog log;
    private final BlockIntake intake;

    private final ChangesCodec codec = new ChangesCodec();

    /** Bounded by the senders' credit. */
    private final BlockingDeque<Offer> offers = new LinkedBlockingDeque<>();

    /** Once one of a connection's blocks has come this way all do, so that they stay in order. */
    private final Set<Peer> metered = ConcurrentHashMap.newKeySet();

    /** Connections whose blocks are dropped, by the source that they wait for. They send them again afterwards. */
    private final Map<Peer, String> paused = new ConcurrentHashMap<>();

    private final Map<String, Long> judged = new HashMap<>();

    /** Why each paused source is. */
    private Map<String, String> floods = Map.of();

    private volatile Map<String, Integer> limits = Map.of();

    private volatile boolean inUse;

    public RejectLimitGate(StagingLog log) {
        this.log = log;
        this.intake = log.intake();
    }

    /** Takes up a plan's limits, before its runtime starts. */
    public synchronized void limitBy(Plan plan) {
        Map<String, Integer> found = new HashMap<>();
        plan.pipeline()
                .sources()
                .forEach(source -> source.maxRejects()
                        .ifPresent(most -> found.put(source.spec().name(), most)));
        inUse |= !found.isEmpty();
        limits = found;
        judged.clear();
    }

    /** Whether the present plan gives this source a limit. */
    public boolean isLimited(String source) {
        return limits.containsKey(source);
    }

    /** Whether any plan so far has had a limit, so that some connection's blocks may come this way. */
    boolean isInUse() {
        return inUse;
    }

    /** Learns from a group's outlet how far the steps have come. */
    FlowOutlet watch(String group, long start, FlowOutlet outlet) {
        if (!inUse) {
            return outlet;
        }
        noteJudged(group, start);
        return new ForwardingOutlet(outlet) {
            @Override
            public void complete(Moment moment) {
                super.complete(moment);
                noteJudged(group, moment.position());
            }
        };
    }

    @Override
    public void attach(Peer peer) {
        intake.attach(peer);
    }

    @Override
    public void offer(Peer peer, byte[] block, Runnable released) {
        Set<String> sources = !limits.isEmpty()
                ? BlockCodec.read(new ByteReader(block), codec).changes().stream()
                        .map(Changes::source)
                        .filter(limits::containsKey)
                        .collect(Collectors.toSet())
                : Set.of();
        if (sources.isEmpty() && !metered.contains(peer)) {
            intake.offer(peer, block, released);
        } else {
            metered.add(peer);
            offers.add(new Offer(peer, block, released, sources));
        }
    }

    @Override
    public void detach(Peer peer) {
        metered.remove(peer);
        paused.remove(peer);
        intake.detach(peer);
        // At once, since nothing empties the queue while the warehouse is awaited, and its blocks hold shared credit.
        for (Offer offer : offers) {
            if (offer.peer().equals(peer) && offers.remove(offer)) {
                offer.released().run();
            }
        }
    }

    /** Runs until the thread is interrupted. Blocks that it has not passed on are left for the next plan's run. */
    void run(Dataflow flow, GroupLoaders loaders, Consumer<String> onFlood) throws InterruptedException {
        Semaphore taken = new Semaphore(0);
        Offer offer = null;
        try {
            while (true) {
                offer = offers.poll(REVIEW_MILLIS, TimeUnit.MILLISECONDS);
                awaitJudged(log.settledPosition());
                review(flow.waitingRejects(), onFlood);
                int passed = 0;
                for (long bytes = 0; offer != null; offer = bytes < LOT_BYTES ? offers.poll() : null) {
                    if (isTurnedAway(offer, loaders)) {
                        offer.released().run();
                        continue;
                    }
                    Runnable released = offer.released();
                    intake.offer(offer.peer(), offer.block(), () -> {
                        released.run();
                        taken.release();
                    });
                    passed++;
                    bytes += offer.block().length;
                }
                taken.acquire(passed);
            }
        } finally {
            if (offer != null) {
                offers.addFirst(offer);
            }
        }
    }

    private void review(Map<String, Long> waiting, Consumer<String> onFlood) {
        Map<String, String> found = new HashMap<>();
        limits.forEach((source, most) -> {
            long count = waiting.getOrDefault(source, 0L);
            if (count > most) {
                found.put(
                        source,
                        String.format(
                                Locale.ROOT,
                                "source %s is paused: %,d of its rows stand rejected, and max_rejects is %,d; mend the cause and run \"freshet replay\", or give them up with --discard",
                                source,
                                count,
                                most));
            }
        });
        found.keySet().stream()
                .filter(source -> !floods.containsKey(source))
                .map(found::get)
                .forEach(onFlood.andThen(why -> LOG.warn("{}", why)));
        floods.keySet().stream()
                .filter(source -> !found.containsKey(source))
                .forEach(source -> LOG.info("source {} goes on", source));
        floods = found;
        paused.forEach((peer, source) -> {
            if (!found.containsKey(source)) {
                peer.hangUp();
            }
        });
    }

    /** Somebody waits for a file, which goes on where it stopped when it is sent again; so its sender is told. */
    private boolean isTurnedAway(Offer offer, GroupLoaders loaders) throws InterruptedException {
        Peer peer = offer.peer();
        if (paused.containsKey(peer) || !metered.contains(peer)) {
            return true;
        }
        Optional<String> source =
                offer.sources().stream().filter(floods::containsKey).findFirst();
        if (source.isPresent()) {
            paused.put(peer, source.get());
            if (peer.sender().startsWith("file:") || peer.sender().startsWith("snapshot:")) {
                loaders.awaitLoaded(log.lastPosition(), Duration.ofSeconds(10));
                peer.reply(new Frame.Refusal(Fault.INPUT, requireNonNull(floods.get(source.get()))));
            }
        }
        return source.isPresent();
    }

    private synchronized void noteJudged(String group, long position) {
        judged.put(group, position);
        notifyAll();
    }

    private synchronized void awaitJudged(long position) throws InterruptedException {
        while (Collections.min(judged.values()) < position) {
            wait();
        }
    }
}
