package dev.freshet.adsa.forecast;

import dev.freshet.adsa.meter.FlowMeter;
import dev.freshet.adsa.meter.ModelFit;
import dev.freshet.engine.flow.Dataflow;
import dev.freshet.engine.flow.FlowHooks;
import dev.freshet.engine.flow.FlowOutlet;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.state.HeapStateStore;
import dev.freshet.engine.step.Moment;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.block.Op;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;
import dev.freshet.warehouse.CommitResult;
import dev.freshet.warehouse.load.LoadedCommit;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;

/** The real engine and meter on a clock that is moved by hand, between a sender and a loader of known costs. */
public final class Rig implements FlowOutlet {
    static final int TRANSIT_MICROS = 500;
    public static final int COMMIT_MICROS = 5_000;
    public static final int ROW_MICROS = 40;
    public static final String HALF_PASS = "steps: {kept: {from: sales, filter: amount < 50}}";

    public final Plan plan;
    public final FlowMeter meter;
    public boolean timed = true;
    public int lingerMicros = 2_000;
    /** How far slow spells of the machine stretch a commit. */
    double spells;
    /** Whether the loader folds each two rows into one change, as it does an update's. */
    boolean updates;

    private final SplittableRandom random = new SplittableRandom(1);
    private final Queue<LogEntry> log = new ArrayDeque<>();
    private final Dataflow flow;
    private long nowMicros = 1_000_000_000;
    private long position;
    private long waitingRows;
    private long commitEndMicros = Long.MAX_VALUE;
    private LoadedCommit commit = new LoadedCommit(0, 0, 0, 0, 0, 0, CommitResult.NOTHING_REFUSED, 0);

    public Rig(String steps) {
        plan = plan(steps);
        meter = new FlowMeter(plan, () -> Instant.EPOCH.plus(nowMicros, ChronoUnit.MICROS));
        flow = new Dataflow(
                plan,
                plan.pipeline().engine(),
                new HeapStateStore(),
                0,
                meter.watch(log::poll),
                group -> meter.watch(group, this),
                FlowHooks.USUAL.withClock(() -> 1_000 * nowMicros));
        meter.watch(flow);
    }

    public static Plan plan(String steps) {
        return plan(steps, "0s");
    }

    public static Plan plan(String steps, String every) {
        String yaml = "name: till\nsources: {sales: {columns: {amount: int}}}\n" + steps
                + "\ntables: {sale: {from: kept}}\ngroups: {default: {max_rows: 5000, every: " + every + "}}";
        return Plan.of(Pipeline.parse(Path.of("till.yaml"), yaml, Map.of()));
    }

    /** Sends Poisson rows for so long, and returns the fit so far. */
    public ModelFit run(double rowsPerSecond, double seconds) {
        long endMicros = nowMicros + (long) (seconds * 1e6);
        double next = nowMicros + 1e6 * random.nextExponential() / rowsPerSecond;
        while (nowMicros < endMicros) {
            ChangesBuilder rows =
                    new ChangesBuilder("sales", "till", plan.sources().get(0).schema());
            long cutMicros = (long) next + lingerMicros;
            for (; next <= cutMicros; next += 1e6 * random.nextExponential() / rowsPerSecond) {
                rows.column(0).putLong(random.nextInt(100));
                rows.endRow(Op.INSERT, timed ? (long) next : ChangesBuilder.UNKNOWN, ChangesBuilder.UNKNOWN);
            }
            waitUntil(cutMicros + TRANSIT_MICROS);
            log.add(new LogEntry(++position, nowMicros, true, List.of(rows.build())));
            flow.wake();
            while (flow.runTurn()) {
                meter.doDueWork();
            }
        }
        return meter.fit();
    }

    public void idle(int seconds) {
        for (int second = 0; second < seconds; second++) {
            waitUntil(nowMicros + 1_000_000);
            meter.doDueWork();
        }
    }

    /** Without the tail, which takes a simulation. */
    public Prediction predict(ModelFit fit, double scale) {
        return new Predictor(plan, fit).answer(ForecastQuestion.at(scale), false);
    }

    @Override
    public boolean hasRoom() {
        return true;
    }

    @Override
    public void add(String table, RowPack rows) {
        waitingRows += rows.size();
    }

    @Override
    public void reject(Reject reject) {
        waitingRows++;
    }

    @Override
    public void complete(Moment moment) {
        beginCommitIfFree();
    }

    private void waitUntil(long micros) {
        while (commitEndMicros <= micros) {
            nowMicros = commitEndMicros;
            commitEndMicros = Long.MAX_VALUE;
            meter.committed("default", commit);
            beginCommitIfFree();
        }
        nowMicros = Math.max(nowMicros, micros);
    }

    private void beginCommitIfFree() {
        if (commitEndMicros == Long.MAX_VALUE && waitingRows > 0) {
            double slowness = 1 + spells * Math.sin(nowMicros / 2e5);
            long micros = Math.round(slowness * (COMMIT_MICROS + ROW_MICROS * waitingRows));
            long written = updates ? waitingRows / 2 : waitingRows;
            commit = new LoadedCommit(
                    position,
                    nowMicros,
                    nowMicros,
                    waitingRows,
                    written,
                    0,
                    CommitResult.NOTHING_REFUSED,
                    1_000 * micros);
            commitEndMicros = nowMicros + micros;
            waitingRows = 0;
        }
    }
}
