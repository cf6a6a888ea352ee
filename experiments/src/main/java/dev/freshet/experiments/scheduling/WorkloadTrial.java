package dev.freshet.experiments.scheduling;

import dev.freshet.engine.flow.FlowOutlet;
import dev.freshet.engine.step.Moment;
import dev.freshet.pipeline.sections.EngineSettings;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** The runs of one workload under one set of engine settings. */
final class WorkloadTrial {
    private final Workload workload;
    private final EngineSettings settings;
    private final RunMeasurements measurements = new RunMeasurements();

    WorkloadTrial(Workload workload, EngineSettings settings) {
        this.workload = workload;
        this.settings = settings;
    }

    /** Runs rivals in turn, a different one first in each round, so that a slow spell of the machine hits all alike. */
    static void interleave(Collection<WorkloadTrial> rivals, int rounds) throws InterruptedException {
        List<WorkloadTrial> order = new ArrayList<>(rivals);
        List<Long> rowCounts = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            for (WorkloadTrial trial : order) {
                rowCounts.add(trial.run());
            }
            Collections.rotate(order, 1);
        }
        if (rowCounts.stream().distinct().count() > 1) {
            throw new IllegalStateException("runs that should agree left these numbers of rows: " + rowCounts);
        }
    }

    /** Has the code compiled, and notes nothing. */
    void warmUp() throws InterruptedException {
        workload.run(settings, new RowCount());
    }

    RunMeasurements measurements() {
        return measurements;
    }

    private long run() throws InterruptedException {
        // One run should not pay for the garbage of the last.
        System.gc();
        RowCount tables = new RowCount();
        measurements.add(workload.run(settings, tables));
        return tables.rows;
    }

    /** A warehouse that is never behind. */
    private static final class RowCount implements FlowOutlet {
        long rows;

        @Override
        public void add(String table, RowPack pack) {
            for (int row = 0; row < pack.size(); row++) {
                rows += pack.sign(row);
            }
        }

        @Override
        public void reject(Reject reject) {
            throw new IllegalStateException("a row was rejected: " + reject);
        }

        @Override
        public void complete(Moment moment) {}
    }
}
