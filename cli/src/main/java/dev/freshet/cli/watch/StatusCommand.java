package dev.freshet.cli.watch;

import dev.freshet.adsa.watch.StatusReport;
import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.Terminal;
import dev.freshet.cli.options.DurationConverter;
import dev.freshet.cli.options.ResultOptions;
import dev.freshet.cli.options.ServiceOptions;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "status", description = "Says how a running service fares.")
public final class StatusCommand implements Callable<Integer> {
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

    public StatusCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        StatusReport report = service.find(terminal, pipeline).report();
        StalenessCheck check = new StalenessCheck(report, checked);
        if (result.isTable()) {
            ReportText.status(report).forEach(terminal::result);
        } else {
            printSummary(report);
        }
        if (maxStaleness != null) {
            check.requireWithin(maxStaleness);
        }
        return ExitCode.DONE;
    }

    private void printSummary(StatusReport report) throws IOException {
        StatusReport.Trouble error = report.lastError();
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
                terminal);
    }
}
