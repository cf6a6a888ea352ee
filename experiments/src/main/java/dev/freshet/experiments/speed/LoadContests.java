package dev.freshet.experiments.speed;

import dev.freshet.experiments.load.BareLoad;
import dev.freshet.experiments.load.WholeLoad;
import dev.freshet.experiments.rig.TpchFiles;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;

/** The contests in which {@code lineitem}, as a keyed source, goes into a fact table and two aggregates. */
final class LoadContests {
    private static final double SCALE = 0.1;
    private static final double WARM_UP_SCALE = 0.05;
    /** Four million rows. */
    private static final double PROCESS_SCALE = 0.667;

    private static final String[] SCRIPTS = {"tuning", "lineitem-source", "lineitem"};

    private LoadContests() {}

    static void stream(SpeedRig bench) throws Exception {
        stream(bench, "`lineitem` through a running service", BareLoad.Way.LOAD_DATA);
    }

    static void inserts(SpeedRig bench) throws Exception {
        try (TestDatabase settings = bench.mysql().newDatabase()) {
            settings.execute("set global local_infile = off");
            try {
                stream(bench, "the same with `local_infile` off", BareLoad.Way.INSERTS);
            } finally {
                settings.execute("set global local_infile = on");
            }
        }
    }

    static void process(SpeedRig bench) throws Exception {
        Path lineitem = TpchFiles.of("lineitem", PROCESS_SCALE * bench.size());
        for (int run = 0; run < bench.runs(); run++) {
            WholeLoad load =
                    WholeLoad.time(bench.workspace(), bench.mysql(), lineitem, WholeLoad.Key.SOURCE, bench.heap());
            report(
                    bench,
                    "`lineitem` as a whole `freshet load`",
                    load.rows(),
                    load.freshetSeconds(),
                    load.bareSeconds());
        }
    }

    private static void stream(SpeedRig bench, String work, BareLoad.Way bare) throws Exception {
        Map<String, Path> warmUp = lineitem(WARM_UP_SCALE * bench.size());
        Map<String, Path> timed = lineitem(SCALE * bench.size());
        try (WarmServices services = new WarmServices(bench, WholeLoad.Key.SOURCE.pipeline())) {
            services.timeFreshet(warmUp);
            services.timeFlink(warmUp, SCRIPTS);
            for (int run = 0; run < bench.runs(); run++) {
                double ours = services.timeFreshet(timed);
                double flinks = services.timeFlink(timed, SCRIPTS);
                long rows = besideBare(bench, work, services, bare, ours);
                bench.figures().rate(work, "Flink", rows, flinks);
                bench.figures().add(work, "times Flink's rate", flinks / ours);
            }
        }
    }

    /** Returns how many rows there were. */
    private static long besideBare(
            SpeedRig bench, String work, WarmServices services, BareLoad.Way way, double ourSeconds)
            throws IOException, SQLException {
        long rows = Long.parseLong(services.database()
                .rows("select count(*) from lineitem" + services.suffix())
                .get(0));
        Path lineitem = TpchFiles.of("lineitem", SCALE * bench.size());
        report(bench, work, rows, ourSeconds, BareLoad.time(way, lineitem, services.database(), services.suffix()));
        return rows;
    }

    private static void report(SpeedRig bench, String work, long rows, double ourSeconds, double bareSeconds) {
        bench.figures().rate(work, "Freshet", rows, ourSeconds);
        bench.figures().rate(work, "bare", rows, bareSeconds);
        bench.figures().add(work, "of the bare rate", bareSeconds / ourSeconds);
    }

    private static Map<String, Path> lineitem(double scale) throws IOException {
        return Map.of("lineitem", TpchFiles.of("lineitem", scale));
    }
}
