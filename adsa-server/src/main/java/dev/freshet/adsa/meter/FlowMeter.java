package dev.freshet.adsa.meter;

import dev.freshet.engine.flow.Dataflow;
import dev.freshet.engine.flow.FlowInlet;
import dev.freshet.engine.flow.FlowOutlet;
import dev.freshet.engine.flow.TaskGauge;
import dev.freshet.engine.plan.Plan;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.type.Times;
import dev.freshet.warehouse.load.LoadedCommit;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Measures a running staging area, a few sums for each block and commit, and remembers its last minute of traffic. It
 * has no thread of its own, and any thread may call it.
 */
public final class FlowMeter {
    private static final long SLICE_MICROS = 1_000_000;
    private static final int MOST_SLICES = 60;
    /** A longer silence is a night or a stopped source, and no part of the arrival rate. */
    private static final long LONGEST_SILENCE_MICROS = 60 * SLICE_MICROS;

    private final Plan plan;
    private final List<MeteredStage> stages;
    private final InstantSource clock;
    private final Map<String, GroupTrace> groups = new HashMap<>();
    private final Deque<ModelFit> slices = new ArrayDeque<>();
    private volatile Supplier<List<TaskGauge.Reading>> gauges = List::of;
    private String subject;
    private MeterSlice slice;
    private long steadySinceMicros;

    public FlowMeter(Plan plan, InstantSource clock) {
        this.plan = plan;
        this.subject = ModelFit.subject(plan, true);
        this.stages = MeteredStage.of(plan);
        this.clock = clock;
        plan.pipeline().groups().forEach(group -> groups.put(group.name(), new GroupTrace(group)));
        this.steadySinceMicros = nowMicros();
        this.slice = new MeterSlice(steadySinceMicros);
    }

    public Plan plan() {
        return plan;
    }

    public FlowInlet watch(FlowInlet inlet) {
        return () -> {
            LogEntry entry = inlet.poll();
            if (entry != null && !entry.isTick()) {
                taken(entry, BlockArrival.of(entry, nowMicros()));
            }
            return entry;
        };
    }

    public FlowOutlet watch(String group, FlowOutlet outlet) {
        GroupTrace trace = Objects.requireNonNull(groups.get(group));
        return new CountingOutlet(outlet, (position, rows) -> delivered(trace, position, rows));
    }

    /** Measures the steps of the flow that has the watched inlet and outlets. */
    public void watch(Dataflow flow) {
        gauges = flow.startGauges();
    }

    /** Says that groups commit at once, whatever their {@code every}. */
    public synchronized void unpaced() {
        subject = ModelFit.subject(plan, false);
    }

    public synchronized void synced(long bytes, long nanos) {
        slice.tallies.of(TalliedFigure.SYNC).add((double) bytes, nanos / 1e9);
    }

    public synchronized void committed(String group, LoadedCommit commit) {
        slice.disturbed |= commit.rows() > 0 && commit.oldestStagedMicros() < steadySinceMicros;
        Objects.requireNonNull(groups.get(group)).committed(commit, nowMicros(), slice);
    }

    /** Says that an outage or a halt has begun or ended. Nothing counts until its backlog is gone. */
    public synchronized void disturbed() {
        steadySinceMicros = nowMicros();
        slice.disturbed = true;
        groups.values().forEach(GroupTrace::forget);
    }

    /** To be called several times a second while rows come. */
    public void doDueWork() {
        cutAfter(SLICE_MICROS);
    }

    /** Forgets all that was measured so far, such as a warm-up. */
    public void startAgain() {
        var unused = gauges.get();
        synchronized (this) {
            slices.clear();
            slice = new MeterSlice(nowMicros());
        }
    }

    /** The fit of the slices that have ended. */
    public synchronized ModelFit fit() {
        return ModelFit.sum(slices);
    }

    /** The fit up to this moment, for the end of a run. */
    public ModelFit lastFit() {
        cutAfter(0);
        return fit();
    }

    private synchronized void taken(LogEntry entry, BlockArrival block) {
        if (entry.stagedMicros() < steadySinceMicros) {
            slice.disturbed = true;
        } else if (block.rows() > 0) {
            MeterTallies tallies = slice.tallies;
            if (slices.isEmpty() && tallies.of(TalliedFigure.BLOCK).count() == 0) {
                // The wait for the very first block says nothing of a rate.
                slice.beganMicros = Math.max(slice.beganMicros, block.meanMadeMicros());
            }
            slice.heard(entry.changes().get(0).origin());
            tallies.of(TalliedFigure.BLOCK).add(block.rows(), 0);
            tallies.of(TalliedFigure.IN_LOG)
                    .add(block.rows(), GroupTrace.seconds(entry.stagedMicros(), block.takenMicros()));
            if (block.bursts() > 0) {
                tallies.of(TalliedFigure.BURSTS).add(block.rows(), block.bursts());
                tallies.of(TalliedFigure.AT_SENDER)
                        .add(block.rows(), GroupTrace.seconds(block.meanMadeMicros(), entry.stagedMicros()));
            }
            groups.values().forEach(group -> group.taken(block));
        }
    }

    private synchronized void delivered(GroupTrace group, long position, long rows) {
        group.delivered(position, rows, nowMicros(), slice);
    }

    /** The gauges are read outside this lock, so that no worker waits here for the scheduler's. */
    private void cutAfter(long leastMicros) {
        List<TaskGauge.Reading> readings = gauges.get();
        synchronized (this) {
            for (int i = 0; i < readings.size(); i++) {
                String stage = stages.get(i).name();
                slice.tallies.of(TalliedFigure.WORK, stage).add(readings.get(i).work());
                slice.tallies
                        .of(TalliedFigure.LOG_WORK, stage)
                        .add(readings.get(i).logWork());
                slice.tallies
                        .of(TalliedFigure.OUTPUT, stage)
                        .add(readings.get(i).output());
                slice.tallies
                        .of(TalliedFigure.AT_STEP, stage)
                        .add(1, readings.get(i).rowSeconds());
            }
            cutAfter(leastMicros, nowMicros());
        }
    }

    private void cutAfter(long leastMicros, long now) {
        long length = now - slice.beganMicros;
        boolean silent = !slice.tallies.hasAges() && groups.values().stream().allMatch(GroupTrace::isEmpty);
        if (slice.disturbed || length < 0 || (silent && length > LONGEST_SILENCE_MICROS)) {
            slice = new MeterSlice(now);
        } else if (length >= leastMicros && slice.tallies.hasAges()) {
            slice.tallies.of(TalliedFigure.CORES).add(1, Runtime.getRuntime().availableProcessors());
            slices.add(slice.end(subject, now));
            slice = new MeterSlice(now);
            if (slices.size() > MOST_SLICES) {
                slices.remove();
            }
        }
    }

    private long nowMicros() {
        return Times.truncatedMicros(clock.instant());
    }
}
