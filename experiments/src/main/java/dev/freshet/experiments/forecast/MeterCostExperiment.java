package dev.freshet.experiments.forecast;

import dev.freshet.adsa.meter.FlowMeter;
import dev.freshet.engine.flow.Dataflow;
import dev.freshet.engine.flow.FlowInlet;
import dev.freshet.engine.flow.FlowOutlet;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.state.HeapStateStore;
import dev.freshet.engine.step.Moment;
import dev.freshet.experiments.rig.MarkdownTable;
import dev.freshet.experiments.rig.RunSamples;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.block.Op;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.GroupSpec;
import dev.freshet.records.type.Times;
import dev.freshet.warehouse.CommitResult;
import dev.freshet.warehouse.load.LoadedCommit;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.SplittableRandom;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * The engine alone, with and without the meter, in turns. End to end the difference would drown in the database's
 * noise; here it is the time that measuring adds to a block. Every block is also an fsync and a commit to the meter.
 */
@Command(name = "meter-cost", description = "What measuring for freshet predict costs a block, on the forked flow.")
public final class MeterCostExperiment implements Runnable {
    private static final int BLOCKS_IN_A_TURN = 500;

    @Option(names = "--turns", description = "As many again warm up.")
    private int turns = 20;

    @Override
    public void run() {
        MarkdownTable table = new MarkdownTable("rows in a block", "µs a block in the engine", "µs more if measured");
        for (int rows : List.of(600, 60, 1)) {
            Engine bare = new Engine(rows, false);
            Engine measured = new Engine(rows, true);
            RunSamples bareMicros = new RunSamples();
            RunSamples addedMicros = new RunSamples();
            for (int turn = -turns; turn < turns; turn++) {
                double without = bare.microsPerBlock();
                double with = measured.microsPerBlock();
                if (turn >= 0) {
                    bareMicros.add(without);
                    addedMicros.add(with - without);
                }
            }
            table.add(List.of(rows, median(bareMicros), median(addedMicros)));
        }
        System.out.print(table);
    }

    private static String median(RunSamples micros) {
        return String.format(Locale.ROOT, "%.1f", micros.median());
    }

    private static final class Engine implements FlowOutlet {
        private final Plan plan = FlowShape.FORK.plan();
        private final FlowMeter meter = new FlowMeter(plan, InstantSource.system());
        private final Queue<LogEntry> log = new ArrayDeque<>();
        private final int blockRows;
        private final boolean measured;
        private final Dataflow flow;
        private long position;

        Engine(int blockRows, boolean measured) {
            this.blockRows = blockRows;
            this.measured = measured;
            FlowInlet inlet = log::poll;
            flow = new Dataflow(
                    plan,
                    plan.pipeline().engine(),
                    new HeapStateStore(),
                    0,
                    measured ? meter.watch(inlet) : inlet,
                    group -> measured ? meter.watch(group, this) : this);
            if (measured) {
                meter.watch(flow);
            }
        }

        double microsPerBlock() {
            long now = Times.truncatedMicros(Instant.now());
            List<Changes> block = List.of(sales(now));
            long startNanos = System.nanoTime();
            for (int i = 0; i < BLOCKS_IN_A_TURN; i++) {
                log.add(new LogEntry(++position, now, true, block));
                flow.wake();
                while (flow.runTurn()) {}
                if (measured) {
                    meter.synced(blockRows, 1);
                    meter.committed(
                            GroupSpec.DEFAULT_NAME,
                            new LoadedCommit(
                                    position, now, now, blockRows, blockRows, 0, CommitResult.NOTHING_REFUSED, 1));
                }
            }
            if (measured) {
                meter.doDueWork();
            }
            return (System.nanoTime() - startNanos) / 1e3 / BLOCKS_IN_A_TURN;
        }

        @Override
        public boolean hasRoom() {
            return true;
        }

        @Override
        public void add(String table, RowPack rows) {}

        @Override
        public void reject(Reject reject) {
            throw new IllegalStateException(reject.reason());
        }

        @Override
        public void complete(Moment moment) {}

        private Changes sales(long nowMicros) {
            SplittableRandom random = new SplittableRandom(1);
            ChangesBuilder rows =
                    new ChangesBuilder("sales", "till", plan.sources().get(0).schema());
            for (int row = 0; row < blockRows; row++) {
                rows.column(0).putLong(row);
                rows.column(1).append("customer-" + random.nextInt(100_000));
                rows.column(2).putLong(2 + row % 9);
                rows.column(3).append(BigDecimal.valueOf(2_000 + random.nextInt(8_000), 2));
                rows.column(4).appendNull();
                rows.endRow(Op.INSERT, nowMicros - blockRows + row, ChangesBuilder.UNKNOWN);
            }
            return rows.build();
        }
    }
}
