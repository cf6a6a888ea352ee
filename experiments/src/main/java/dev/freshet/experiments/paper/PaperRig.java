package dev.freshet.experiments.paper;

import dev.freshet.experiments.rig.RowAgeProbe;
import dev.freshet.experiments.rig.RunningService;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.testing.DatabaseServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * What the experiments share.
 *
 * @param window how long one measurement lasts
 */
record PaperRig(DatabaseServer mysql, int runs, Duration window) {
    /** Rows a second, of the paper's source at its fastest. */
    static final int PAPER_RATE = 1_250;

    private static final int WARM_UP_WINDOWS = 8;

    RunningService service(String yaml) throws Exception {
        return RunningService.start(mysql.newDatabase(), yaml, "256m");
    }

    /** A pulse into the table {@code tick}, which has run for long enough to compile its path. */
    RowAgeProbe warmPulse(RunningService service, List<FlowRegulator> senders) throws Exception {
        RowAgeProbe pulse = new RowAgeProbe(service.database(), "tick", RowAgeProbe.through(senders));
        pulse.measure(PAPER_RATE, window.multipliedBy(WARM_UP_WINDOWS));
        return pulse;
    }

    static Path ticksFile(Workspace workspace, long firstId, int rows) throws IOException {
        Stream<String> lines = LongStream.range(firstId, firstId + rows).mapToObj(RowAgeProbe::line);
        return Files.write(
                workspace.resolve("ticks-" + firstId + ".csv"),
                Stream.concat(Stream.of("id,account,amount"), lines).toList());
    }
}
