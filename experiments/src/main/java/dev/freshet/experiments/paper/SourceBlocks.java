package dev.freshet.experiments.paper;

import dev.freshet.experiments.rig.RowAgeProbe;
import dev.freshet.experiments.rig.RunningService;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.Source;
import dev.freshet.regulator.Transaction;
import java.util.List;

/**
 * What sending costs a source, by the size of its blocks. A block of one row is the paper's source without a flow
 * regulator. The paper's source sends each block itself; Freshet's client leaves that to another thread.
 */
final class SourceBlocks {
    private static final List<Integer> BLOCK_ROWS = List.of(1, 10, 50, 100, 250);
    private static final int ROWS = 2_000;

    private SourceBlocks() {}

    static ExperimentReport run(PaperRig lab) throws Exception {
        ExperimentReport findings = new ExperimentReport("The source's overhead", "rows in a block");
        try (RunningService service = lab.service(RunningService.pipeline("ticks"));
                FlowRegulator sender = service.sender("source").open();
                Transaction block = sender.begin()) {
            Source ticks = sender.source("ticks", RowAgeProbe.TICKS);
            long id = 0;
            // The round before the first warms up.
            for (int run = -1; run < lab.runs(); run++) {
                for (int blockRows : BLOCK_ROWS) {
                    for (boolean waits : List.of(true, false)) {
                        long startNanos = System.nanoTime();
                        for (int row = 1; row <= ROWS; row++) {
                            block.row(ticks)
                                    .putLong(id++)
                                    .putLong(1)
                                    .putDecimal(100, 2)
                                    .insert();
                            if (row % blockRows == 0) {
                                block.commit();
                                if (waits) {
                                    sender.flush();
                                }
                            }
                        }
                        double microsPerRow = (System.nanoTime() - startNanos) / 1e3 / ROWS;
                        sender.awaitLoaded();
                        if (run >= 0) {
                            String line = waits ? "waits for each block's fsync" : "goes on at once";
                            findings.add("microseconds a row", line, blockRows, microsPerRow);
                            findings.add(
                                    "% at 1,250 rows/s", line, blockRows, microsPerRow * PaperRig.PAPER_RATE / 1e4);
                        }
                    }
                }
            }
        }
        return findings;
    }
}
