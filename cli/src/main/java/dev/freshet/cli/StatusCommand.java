package dev.freshet.cli;

import dev.freshet.adsa.watch.Report;
import dev.freshet.cli.watch.Figures;
import dev.freshet.cli.watch.ReportText;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "status", description = "Says how a running service fares.")
final class StatusCommand implements Callable<Integer> {
    private static final Schema SUMMARY = Schema.parse(
            "pipeline: text",
            "state: text",
            "reason: text",
            "rows_per_second: double",
            "staleness_seconds: double",
            "backlog: bigint",
            "catch_up_seconds: double",
            "disk_full_seconds: double",
            "rejected: bigint",
            "last_error: text");

    private final Terminal terminal;

    @Parameters(arity = "0..1", paramLabel = "PIPELINE", description = ServiceOptions.PIPELINE)
    private @Nullable Path pipeline;

    @Mixin
    private ServiceOptions service;

    @Option(
            names = "--max-staleness",
            paramLabel = "DURATION",
            converter = DurationConverter.class,
            description = "Fails if a table or view is staler than this.")
    private @Nullable Duration maxStaleness;

    @Option(names = "--of", paramLabel = "NAME", split = ",", description = "Checks only these tables and views.")
    private @Nullable List<String> checked;

    @Mixin
    private ResultOptions result;

    StatusCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Report report = service.find(terminal, pipeline).report();
        Map<String, Double> staleness = staleness(report);
        if (result.isTable()) {
            ReportText.status(report).forEach(terminal::result);
        } else {
            printSummary(report);
        }
        if (maxStaleness != null) {
            requireFresh(staleness, maxStaleness.toMillis() / 1e3);
        }
        return ExitCode.DONE;
    }

    /** A view that has not been refreshed yet is taken to be as stale as the service is old. */
    private Map<String, Double> staleness(Report report) {
        Map<String, Double> seconds = new LinkedHashMap<>();
        double uptime = (report.at() - report.startedAt()) / 1e3;
        report.tables().forEach(table -> seconds.put(table.name(), table.stalenessSeconds()));
        report.views()
                .forEach(view -> seconds.put(view.name(), Objects.requireNonNullElse(view.stalenessSeconds(), uptime)));
        if (checked != null) {
            for (String name : checked) {
                if (!seconds.containsKey(name)) {
                    throw new FreshetException(
                            Fault.USAGE,
                            "no table or view " + Messages.quote(name) + Messages.suggestion(name, seconds.keySet()));
                }
            }
            seconds.keySet().retainAll(checked);
        }
        return seconds;
    }

    private static void requireFresh(Map<String, Double> staleness, double mostSeconds) {
        Map.Entry<String, Double> stalest = Collections.max(staleness.entrySet(), Map.Entry.comparingByValue());
        if (stalest.getValue() > mostSeconds) {
            throw new FreshetException(
                    Fault.ENVIRONMENT,
                    stalest.getKey() + " is " + Figures.duration(stalest.getValue()) + " stale, which is more than "
                            + Figures.duration(mostSeconds));
        }
    }

    private void printSummary(Report report) throws IOException {
        Report.Trouble error = report.lastError();
        PackBuilder row = new PackBuilder(SUMMARY, 1)
                .add(
                        report.pipeline(),
                        report.state(),
                        report.reason().isEmpty() ? null : report.reason(),
                        report.rowsPerSecond(),
                        report.stalenessSeconds(),
                        report.backlog().entries(),
                        report.backlog().catchUpSeconds(),
                        report.backlog().fullSeconds(),
                        report.rejectsByStep().values().stream()
                                .mapToLong(Long::longValue)
                                .sum(),
                        error == null ? null : error.message());
        result.print(
                sink -> {
                    sink.columns(SUMMARY);
                    sink.rows(row.build());
                },
                terminal.out());
    }
}
