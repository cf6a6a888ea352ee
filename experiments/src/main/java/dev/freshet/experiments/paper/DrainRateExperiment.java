package dev.freshet.experiments.paper;

import dev.freshet.experiments.rig.RowAgeProbe;
import dev.freshet.experiments.rig.RunningService;
import dev.freshet.regulator.FlowRegulator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/**
 * Queues that each fill at the paper's rate, and are drained into Freshet so many rows a period. Freshet has no setting
 * that holds a queue to a rate, so they stand before its client. A row counts as queued until the warehouse has it.
 */
final class DrainRateExperiment {
    private static final List<Integer> ROWS_PER_SECOND = List.of(500, 1_000, 1_500, 2_000, 2_500, 3_000);
    private static final List<Integer> PERIODS_MILLIS = List.of(1, 100, 1_000);
    private static final int WINDOWS = 5;
    private static final int LOOK_PERIOD_MILLIS = 37;

    private static final class Queue {
        final int periodMillis;
        final int rowsPerSecond;
        long periods;
        long drainedRows;

        Queue(int periodMillis, int rowsPerSecond) {
            this.periodMillis = periodMillis;
            this.rowsPerSecond = rowsPerSecond;
        }

        /** How many rows leave now. */
        long drain(long millis) {
            long before = drainedRows;
            while ((periods + 1) * periodMillis <= millis) {
                long allowed = share(periods + 1) - share(periods);
                drainedRows = Math.min(drainedRows + allowed, arrivedBy(++periods * periodMillis));
            }
            return drainedRows - before;
        }

        private long share(long wholePeriods) {
            return wholePeriods * periodMillis * rowsPerSecond / 1_000;
        }
    }

    private DrainRateExperiment() {}

    static ExperimentReport run(PaperRig lab) throws Exception {
        ExperimentReport findings =
                new ExperimentReport("Draining a queue that fills at 1,250 rows/s", "rows drained a second");
        try (RunningService service = lab.service(RunningService.pipeline("ticks"));
                FlowRegulator sender = service.sender("source").open()) {
            lab.warmPulse(service, List.of(sender));
            for (int run = 1; run <= lab.runs(); run++) {
                List<Queue> queues = PERIODS_MILLIS.stream()
                        .flatMap(period -> ROWS_PER_SECOND.stream().map(rate -> new Queue(period, rate)))
                        .toList();
                double[] lengths = meanLengths(queues, service, sender, (long) run << Integer.SIZE, lab.window());
                for (int i = 0; i < lengths.length; i++) {
                    Queue queue = queues.get(i);
                    String line = queue.periodMillis == 1 ? "at once" : "every " + queue.periodMillis + " ms";
                    findings.add("rows queued", line, queue.rowsPerSecond, lengths[i]);
                    findings.add("seconds behind", line, queue.rowsPerSecond, lengths[i] / PaperRig.PAPER_RATE);
                }
            }
        }
        return findings;
    }

    /** Over the last of several windows. Each queue's rows are numbered in a range of their own. */
    private static double[] meanLengths(
            List<Queue> queues, RunningService service, FlowRegulator sender, long firstId, Duration window)
            throws SQLException, InterruptedException {
        RowAgeProbe.Outlet outlet = RowAgeProbe.through(List.of(sender));
        long[] sums = new long[queues.size()];
        int looks = 0;
        long nextLook = window.toMillis() * (WINDOWS - 1);
        long startNanos = System.nanoTime();
        try (Connection connection = service.database().connect();
                Statement statement = connection.createStatement()) {
            for (long millis = 0;
                    millis < window.toMillis() * WINDOWS;
                    millis = (System.nanoTime() - startNanos) / 1_000_000) {
                for (int i = 0; i < sums.length; i++) {
                    long first = rangeStart(firstId, i) + queues.get(i).drainedRows;
                    outlet.send(first, first + queues.get(i).drain(millis));
                }
                if (millis >= nextLook) {
                    for (int i = 0; i < sums.length; i++) {
                        sums[i] += arrivedBy(millis) - loadedRows(statement, firstId, i);
                    }
                    looks++;
                    nextLook += LOOK_PERIOD_MILLIS;
                }
                Thread.sleep(1);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        double count = looks;
        return Arrays.stream(sums).mapToDouble(sum -> sum / count).toArray();
    }

    private static long loadedRows(Statement statement, long firstId, int queue) throws SQLException {
        try (ResultSet last =
                statement.executeQuery("select max(id) from tick where id < " + rangeStart(firstId, queue + 1))) {
            last.next();
            return Math.max(0, last.getLong(1) + 1 - rangeStart(firstId, queue));
        }
    }

    private static long rangeStart(long firstId, int queue) {
        return firstId + queue * 10_000_000L;
    }

    private static long arrivedBy(long millis) {
        return millis * PaperRig.PAPER_RATE / 1_000;
    }
}
