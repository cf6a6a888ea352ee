package dev.freshet.experiments.bounds;

import dev.freshet.experiments.rig.MarkdownTable;
import dev.freshet.records.Resources;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs each trial at a tenth of its size and in full, each time on a new service and a new server. */
@Command(name = "bounds", description = "Loads that are far larger than the heap: their time and peak resident memory.")
public final class BoundsExperiment implements Callable<Integer> {
    enum Name {
        BACKLOG,
        TRANSACTION,
        KEYS,
        SENDERS
    }

    @Parameters(paramLabel = "NAME", arity = "0..*", description = "backlog, transaction, keys or senders.")
    private List<Name> names = List.of(Name.values());

    @Option(names = "--scale", split = ",", description = "The sizes, as shares of the full one.")
    private List<Double> scales = List.of(0.1, 1.0);

    @Option(names = "--heap")
    private String heap = "256m";

    @Override
    public Integer call() throws Exception {
        MarkdownTable table = new MarkdownTable("trial", "size", "seconds", "peak resident MiB", "remarks");
        for (Name name : names) {
            for (double scale : scales) {
                List<Object> row = run(name, scale);
                System.err.println(row);
                table.add(row);
            }
        }
        System.out.print(table);
        return 0;
    }

    private List<Object> run(Name name, double scale) throws Exception {
        try (Resources resources = new Resources()) {
            SmallService service = new SmallService(heap, resources);
            BoundsTrial.Outcome outcome = trial(name).run(service, scale);
            return List.of(
                    name.name().toLowerCase(Locale.ROOT),
                    outcome.size(),
                    String.format(Locale.ROOT, "%.1f", outcome.nanos() / 1e9),
                    service.peakResidentBytes() >> 20,
                    outcome.remarks());
        }
    }

    private static BoundsTrial trial(Name name) {
        return switch (name) {
            case BACKLOG -> new OutageBacklog();
            case TRANSACTION -> new LargeTransaction();
            case KEYS -> new ManyKeys();
            case SENDERS -> new ManySenders();
        };
    }
}
