package dev.freshet.adsa.runtime;

import dev.freshet.adsa.log.StagingLog;
import dev.freshet.adsa.meter.FlowMeter;
import dev.freshet.adsa.updates.UpdateRunner;
import dev.freshet.adsa.watch.LoadOutcomes;
import dev.freshet.adsa.watch.StagingStatus;
import dev.freshet.engine.plan.Plan;
import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import dev.freshet.records.spec.GroupSpec;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.load.GroupLoader;
import dev.freshet.warehouse.load.LoadIntake;
import dev.freshet.warehouse.load.LoadListener;
import dev.freshet.warehouse.load.LoadSettings;
import dev.freshet.warehouse.load.LoadStatus;
import dev.freshet.warehouse.load.LoadedCommit;
import dev.freshet.warehouse.load.OverflowBuffer;
import dev.freshet.warehouse.protocol.LoadTarget;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The loaders of all commit groups, each on its own threads. */
final class GroupLoaders implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(GroupLoaders.class);
    private static final Duration ONE_LOAD_PATIENCE = Duration.ofSeconds(30);
    private static final int HEAP_SHARE = 4;
    private static final long MOST_BYTES_EACH = 64 << 20;

    private final StagingLog log;
    private final FlowMeter meter;
    private final LoadOutcomes outcomes;
    private final Consumer<LoadStatus> onClaimDelayed;
    private final Consumer<FreshetException> onFailure;
    private final Map<String, GroupLoader> loaders = new ConcurrentHashMap<>();
    private final Map<String, OverflowBuffer> overflows = new ConcurrentHashMap<>();
    private final LoadProgress progress;
    private volatile Runnable onRoom = () -> {};
    private volatile LongConsumer onAwaited = position -> {};

    GroupLoaders(
            StagingLog log,
            FlowMeter meter,
            LoadOutcomes outcomes,
            Consumer<LoadStatus> onClaimDelayed,
            Consumer<FreshetException> onFailure) {
        this.meter = meter;
        this.outcomes = outcomes;
        this.log = log;
        this.progress = new LoadProgress(log);
        this.onClaimDelayed = onClaimDelayed;
        this.onFailure = onFailure;
    }

    /** Claims every group, and returns where each stands. */
    Map<String, Claim> claim(Plan plan, LoadTarget services, UpdateRunner updates, RuntimeSettings staging) {
        List<GroupSpec> groups = plan.pipeline().groups();
        long memoryBytes = Math.min(MOST_BYTES_EACH, Runtime.getRuntime().maxMemory() / HEAP_SHARE / groups.size());
        Map<String, Claim> claims = new LinkedHashMap<>();
        for (GroupSpec group : groups) {
            List<TableSpec> tables = plan.tableSpecs().stream()
                    .filter(table -> table.group().equals(group.name()))
                    .toList();
            LoadSettings settings = LoadSettings.of(
                            plan.pipeline().name(),
                            log.id(),
                            group,
                            tables,
                            staging.folder().resolve("scratch"))
                    .withLogEnd(staging.checkedLogEnd())
                    .withMemory(memoryBytes);
            boolean oneLoad = staging.mode() == RuntimeSettings.Mode.ONE_LOAD;
            GroupLoader loader = GroupLoader.open(
                    services,
                    updates.turns(group.name()),
                    oneLoad ? settings.givingUpAfter(ONE_LOAD_PATIENCE) : settings,
                    new Listener(group.name()),
                    System::nanoTime);
            loaders.put(group.name(), loader);
            // Where no other group and no alert would go on meanwhile, the log is the better place to wait.
            if ((groups.size() > 1 || !plan.alerts().isEmpty()) && !oneLoad) {
                overflows.put(
                        group.name(),
                        new OverflowBuffer(
                                loader, settings, plan.pipeline().log().maxBytes(), onFailure));
            }
            claims.put(group.name(), loader.claim());
            progress.follow(group.name(), loader);
        }
        return claims;
    }

    /** Where a group's rows go. */
    LoadIntake intake(String group) {
        LoadIntake overflow = overflows.get(group);
        return overflow == null ? of(group) : overflow;
    }

    GroupLoader of(String group) {
        return Objects.requireNonNull(loaders.get(group));
    }

    void onRoom(Runnable listener) {
        onRoom = listener;
    }

    /** The listener hears of each position that somebody {@linkplain #awaitLoaded waits for}. */
    void onAwaited(LongConsumer listener) {
        onAwaited = listener;
    }

    LoadProgress progress() {
        return progress;
    }

    /** Waits until the position is loaded, and returns false if time runs out or a group is in trouble first. */
    boolean awaitLoaded(long position, Duration timeout) throws InterruptedException {
        onAwaited.accept(position);
        progress.flushThrough(position);
        long deadline = System.nanoTime() + timeout.toNanos();
        synchronized (this) {
            while (progress.position() < position && allRunning() && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
            return progress.position() >= position;
        }
    }

    List<StagingStatus.Group> status() {
        return progress.positions().entrySet().stream()
                .map(group -> new StagingStatus.Group(
                        group.getKey(), group.getValue(), of(group.getKey()).status()))
                .toList();
    }

    /** What keeps a group from loading, if anything does. */
    Optional<String> trouble() {
        return status().stream()
                .filter(group -> group.status().state() != LoadStatus.State.RUNNING)
                .map(group -> "group " + Messages.quote(group.name())
                        + (group.status().state() == LoadStatus.State.OUTAGE ? " waits: " : " is halted: ")
                        + group.status().error())
                .findFirst();
    }

    @Override
    public void close() {
        overflows.values().forEach(OverflowBuffer::close);
        loaders.values().forEach(GroupLoader::close);
    }

    private boolean allRunning() {
        return loaders.values().stream().allMatch(loader -> loader.status().state() == LoadStatus.State.RUNNING);
    }

    private final class Listener implements LoadListener {
        private final String group;

        Listener(String group) {
            this.group = group;
        }

        @Override
        public void loaded(LoadedCommit commit) {
            LOG.debug("group {}: {}", group, commit);
            meter.committed(group, commit);
            outcomes.committed(group, commit);
            progress.loaded(group, commit);
            wakeWaiters();
        }

        @Override
        public void roomAgain() {
            OverflowBuffer overflow = overflows.get(group);
            if (overflow != null) {
                overflow.refill();
            }
            onRoom.run();
        }

        @Override
        public void statusChanged(LoadStatus status) {
            meter.disturbed();
            outcomes.statusChanged(group, status);
            if (!loaders.containsKey(group) && status.state() != LoadStatus.State.RUNNING) {
                onClaimDelayed.accept(status);
            }
            switch (status.state()) {
                case RUNNING -> LOG.info("group {} is loading again", group);
                case OUTAGE -> LOG.warn("group {} waits, and its rows stay in the log: {}", group, status.error());
                case HALTED -> LOG.warn("group {} is halted until this is mended: {}", group, status.error());
                case FAILED -> {}
            }
            wakeWaiters();
        }

        @Override
        public void failed(FreshetException cause) {
            onFailure.accept(cause);
            wakeWaiters();
        }

        private void wakeWaiters() {
            synchronized (GroupLoaders.this) {
                GroupLoaders.this.notifyAll();
            }
        }
    }
}
