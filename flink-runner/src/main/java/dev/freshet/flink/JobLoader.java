package dev.freshet.flink;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.plan.Plan;
import dev.freshet.flink.input.ReadProgress;
import dev.freshet.flink.stage.ExitStage;
import dev.freshet.flink.stage.InputPosition;
import dev.freshet.flink.stage.StateHeader;
import dev.freshet.records.Resources;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.spec.GroupSpec;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.load.CheckpointedLoad;
import dev.freshet.warehouse.load.LoadSettings;
import dev.freshet.warehouse.load.LoadStatus;
import dev.freshet.warehouse.load.RetryBackoff;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * All commit groups of a job. The committer's thread fills them and cuts commits; a thread of its own makes those that
 * are released.
 *
 * <pre>
 * saved = length (4), stamp, then each group's {@link CheckpointedLoad}, in the order of their names
 * </pre>
 */
final class JobLoader {
    /** Positions and their times tell one job's history from another's, so all can go by one name. */
    static final String LOG_ID = "flink";

    private static final Duration PATIENCE_WITH_FILES = Duration.ofSeconds(30);
    private static final long MOST_BYTES_EACH = 64 << 20;
    private static final int HEAP_SHARE = 4;
    private static final int LONGEST_STAMP_BYTES = 16 << 20;

    private final Plan plan;
    private final JobReporter reporter;
    private final Consumer<Throwable> onFailure;
    private final boolean ends;
    private final NavigableMap<String, CheckpointedLoad> groups = new TreeMap<>();
    private final Map<String, CheckpointedLoad> byTable = new HashMap<>();
    private final TableFreshness freshness;
    private final JobViewRefresher views;
    private final ExecutorService lane;
    private final Deque<Future<?>> underWay = new ArrayDeque<>();
    private long position;
    private @Nullable InputPosition latest;
    private long cut;
    private long released;

    /** Claims every group, and makes the commits that the checkpoint had released. */
    JobLoader(
            JobSpec spec,
            Plan plan,
            @Nullable DataInput saved,
            Path scratch,
            JobReporter reporter,
            Consumer<Throwable> onFailure,
            Resources resources)
            throws IOException {
        this.plan = plan;
        this.reporter = reporter;
        this.onFailure = onFailure;
        this.ends = spec.ends();
        this.position = saved == null ? 0 : readStamp(saved);
        List<LoadSettings> settings = plan.pipeline().groups().stream()
                .map(group -> settings(group, scratch))
                .toList();
        WarehouseDestination.Opened target = RetryBackoff.persist(
                settings.get(0),
                System::nanoTime,
                this::troubled,
                () -> spec.destination().open(plan, scratch, resources));
        for (LoadSettings group : settings) {
            CheckpointedLoad load = resources.add(new CheckpointedLoad(target.tables(), group, this::troubled));
            groups.put(group.group().name(), load);
            group.tables().forEach(table -> byTable.put(table.name(), load));
        }
        for (CheckpointedLoad load : groups.values()) {
            if (saved != null && position > 0) {
                load.restore(saved);
            }
        }
        groups.values().forEach(load -> reporter.refused(load.commitThrough(position)));
        this.freshness = new TableFreshness(plan, !ends);
        noteLoaded();
        this.views = resources.add(new JobViewRefresher(
                plan,
                target.views(),
                groups.firstKey(),
                groups.firstEntry().getValue().claim(),
                freshness,
                reporter::notice));
        this.lane = Executors.newSingleThreadExecutor(work -> {
            Thread thread = new Thread(work, "freshet-commit");
            thread.setDaemon(true);
            return thread;
        });
        resources.add(lane::shutdownNow);
        if (!ends) {
            views.keepFresh();
        }
        reporter.ready();
    }

    void add(ExitStage.Outcome outcome) {
        latest = outcome.position();
        position = latest.number();
        outcome.tables()
                .forEach((table, rows) -> requireNonNull(byTable.get(table))
                        .add(table, rows, requireNonNull(outcome.origins().get(table))));
        outcome.rejects().forEach(groups.firstEntry().getValue()::reject);
        if (ends) {
            reporter.gathered(outcome);
        }
    }

    void read(ReadProgress progress) {
        freshness.read(progress);
    }

    /** Cuts a commit unless a source's transaction is open, writes all that is not committed, and returns the last cut. */
    long save(DataOutput out) throws IOException {
        InputPosition end = latest;
        if (end != null && end.endsTransaction()) {
            groups.values().forEach(load -> load.cut(end.number(), end.stagedMicros()));
            cut = end.number();
        }
        byte[] stamp = StateHeader.write(plan, position).toByteArray();
        out.writeInt(stamp.length);
        out.write(stamp);
        for (CheckpointedLoad load : groups.values()) {
            load.save(out);
        }
        return cut;
    }

    /** Starts the commits through a position at which they were cut. */
    void release(long through) {
        if (through > released) {
            released = through;
            boolean last = latest != null && latest.last() && latest.number() == through;
            underWay.add(lane.submit(() -> commit(through, last)));
        }
    }

    /** Waits until no more than so many releases are still being worked on. */
    void awaitCommits(int most) throws InterruptedException, ExecutionException {
        while (underWay.size() > most) {
            underWay.removeFirst().get();
        }
    }

    private void commit(long through, boolean last) {
        try {
            FlinkFailures.guard(() -> {
                groups.values().forEach(load -> reporter.refused(load.commitThrough(through)));
                noteLoaded();
                if (last) {
                    reporter.finished(views.refreshAll());
                }
            });
        } catch (RuntimeException | Error e) {
            if (!lane.isShutdown()) {
                onFailure.accept(e);
            }
            throw e;
        }
    }

    private void noteLoaded() {
        CheckpointedLoad slowest =
                Collections.min(groups.values(), Comparator.comparingLong(CheckpointedLoad::loadedPosition));
        freshness.loaded(slowest.loadedPosition(), slowest.loadedMicros());
    }

    private LoadSettings settings(GroupSpec group, Path scratch) {
        List<TableSpec> tables = plan.tableSpecs().stream()
                .filter(table -> table.group().equals(group.name()))
                .toList();
        long heapBytes = Runtime.getRuntime().maxMemory()
                / HEAP_SHARE
                / plan.pipeline().groups().size();
        LoadSettings settings = LoadSettings.of(plan.pipeline().name(), LOG_ID, group, tables, scratch)
                .withLogEnd(position)
                .withMemory(Math.min(MOST_BYTES_EACH, heapBytes));
        return ends ? settings.givingUpAfter(PATIENCE_WITH_FILES) : settings;
    }

    private long readStamp(DataInput saved) throws IOException {
        byte[] stamp = new byte[Math.max(0, Math.min(LONGEST_STAMP_BYTES, saved.readInt()))];
        saved.readFully(stamp);
        return StateHeader.read(plan, new ByteReader(stamp));
    }

    private void troubled(LoadStatus status) {
        if (status.state() == LoadStatus.State.HALTED) {
            reporter.notice("halted until this is mended: " + status.error());
        } else if (status.state() == LoadStatus.State.OUTAGE) {
            reporter.notice("waiting for the warehouse: " + status.error());
        }
    }
}
