package dev.freshet.experiments.speed;

import dev.freshet.experiments.batch.TotalsBenchmark;
import dev.freshet.experiments.rig.TpchFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** From CSV to two aggregates with no database. Only Freshet's time includes the start of its process. */
final class OfflineContest {
    private static final String WORK = "CSV to two aggregates";
    private static final double SCALE = 1;
    private static final double WARM_UP_SCALE = 0.1;

    private OfflineContest() {}

    static void run(SpeedRig bench) throws Exception {
        Path lineitem = TpchFiles.of("lineitem", SCALE * bench.size());
        Path headless = PeerProcess.withoutHeader(lineitem, bench.workspace());
        try (TotalsBenchmark totals = new TotalsBenchmark(bench.workspace(), lineitem);
                PeerProcess flink = new PeerProcess()) {
            timeFlink(
                    flink,
                    PeerProcess.withoutHeader(
                            TpchFiles.of("lineitem", WARM_UP_SCALE * bench.size()), bench.workspace()),
                    bench.workspace().resolve("warm-up"));
            for (int run = 0; run < bench.runs(); run++) {
                double ducks = totals.timeDuckDb();
                double ours = totals.timeFreshet("-Xmx" + bench.heap());
                Path out = bench.workspace().resolve("flink-" + run);
                double flinks = timeFlink(flink, headless, out);
                for (String table : List.of("by_status", "by_day")) {
                    joinParts(out.resolve(table), out.resolve(table + ".csv"));
                }
                totals.requireSameRows(out);
                bench.figures().rate(WORK, "Freshet", totals.rows(), ours);
                bench.figures().rate(WORK, "DuckDB", totals.rows(), ducks);
                bench.figures().rate(WORK, "Flink", totals.rows(), flinks);
                bench.figures().add(WORK, "of DuckDB's rate", ducks / ours);
                bench.figures().add(WORK, "times Flink's rate", flinks / ours);
            }
        }
    }

    private static double timeFlink(PeerProcess flink, Path lineitem, Path out) throws IOException {
        return flink.time(Map.of("lineitem", lineitem, "out", out), "lineitem-source", "totals");
    }

    private static void joinParts(Path folder, Path file) throws IOException {
        List<String> lines = new ArrayList<>(List.of("header"));
        try (Stream<Path> parts = Files.list(folder)) {
            for (Path part : parts.filter(Files::isRegularFile).toList()) {
                lines.addAll(Files.readAllLines(part));
            }
        }
        Files.write(file, lines);
    }
}
