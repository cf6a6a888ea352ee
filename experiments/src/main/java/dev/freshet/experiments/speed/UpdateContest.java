package dev.freshet.experiments.speed;

import dev.freshet.experiments.rig.RunningService;
import dev.freshet.experiments.rig.Workspace;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A keyed source of which four changes in five are updates, mostly of a few orders, through a join and an aggregate. */
final class UpdateContest {
    private static final String WORK = "80% updates through a join and an aggregate";
    private static final int CHANGES = 2_000_000;
    private static final int CUSTOMERS = 10_000;
    private static final int REGIONS = 25;

    private UpdateContest() {}

    static void run(SpeedRig bench) throws Exception {
        int changes = (int) (CHANGES * bench.size());
        Map<String, Path> files =
                Map.of("customers", customers(bench.workspace()), "orders", orders(bench.workspace(), changes));
        try (WarmServices services = new WarmServices(bench, RunningService.pipeline("updates"))) {
            services.timeFreshet(files);
            services.timeFlink(files, "tuning", "updates");
            for (int run = 0; run < bench.runs(); run++) {
                double ours = services.timeFreshet(files);
                double flinks = services.timeFlink(files, "tuning", "updates");
                bench.figures().rate(WORK, "Freshet", changes, ours);
                bench.figures().rate(WORK, "Flink", changes, flinks);
                bench.figures().add(WORK, "times Flink's rate", flinks / ours);
            }
        }
    }

    static Path customers(Workspace workspace) throws IOException {
        Stream<String> rows = IntStream.range(0, CUSTOMERS).mapToObj(id -> id + ",region-" + id % REGIONS);
        return Files.write(
                workspace.resolve("customers.csv"),
                Stream.concat(Stream.of("id,region"), rows).toList());
    }

    static Path orders(Workspace workspace, int changes) throws IOException {
        Path file = workspace.resolve("orders.csv");
        SplittableRandom random = new SplittableRandom(1);
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write("id,customer_id,amount\n");
            long orders = 0;
            for (int change = 0; change < changes; change++) {
                // Zipf's law: order k is updated in proportion to 1/k.
                long id = change % 5 == 0 ? ++orders : (long) Math.pow((double) orders + 1, random.nextDouble());
                out.write(id + "," + id * 7_919 % CUSTOMERS + "," + BigDecimal.valueOf(random.nextInt(100_000), 2)
                        + "\n");
            }
        }
        return file;
    }
}
