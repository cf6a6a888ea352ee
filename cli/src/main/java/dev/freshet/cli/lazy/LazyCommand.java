package dev.freshet.cli.lazy;

import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.StopSignal;
import dev.freshet.cli.console.Terminal;
import dev.freshet.cli.options.ResultOptions;
import dev.freshet.lazy.LazyRepository;
import dev.freshet.lazy.LazySettings;
import dev.freshet.lazy.QueryReport;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.net.Addresses;
import dev.freshet.warehouse.jdbc.duckdb.DuckResults;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "lazy", description = "Queries a file repository without loading it.")
public final class LazyCommand implements Callable<Integer> {
    private final Terminal terminal;
    private final StopSignal stop;

    @Parameters(
            index = "0",
            paramLabel = "DIR",
            description = "A folder of miniSEED, CSV, JSON Lines or copybook files.")
    private Path root;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "QUERY",
            description = "One statement that only reads, in DuckDB's SQL, such as: select * from mseed.files")
    private @Nullable String query;

    @Option(names = "--explain", description = "Also shows the plans, the files touched and the cache hits.")
    private boolean explain;

    @Option(
            names = "--http",
            paramLabel = "HOST:PORT",
            description = "Serves a page for queries, on loopback, until stopped.")
    private @Nullable String http;

    @Mixin
    private LazyOptions options;

    @Mixin
    private ResultOptions result;

    public LazyCommand(Terminal terminal, StopSignal stop) {
        this.terminal = terminal;
        this.stop = stop;
    }

    @Override
    public Integer call() throws IOException {
        LazySettings settings = options.settings(root, terminal.environment());
        if (http != null) {
            return serve(settings, Addresses.parse(http));
        } else if (query == null) {
            throw new FreshetException(Fault.USAGE, "give a QUERY, or --http for a page (see freshet lazy --help)");
        }
        return answer(settings, query);
    }

    private int answer(LazySettings settings, String sql) throws IOException {
        // There is none if the reader of the rows has left.
        List<QueryReport> reports = new ArrayList<>();
        try (LazyRepository repository = LazyRepository.open(settings)) {
            result.print(
                    sink -> reports.add(repository.query(sql, explain, rows -> DuckResults.read(rows, sink))),
                    terminal);
        }
        for (QueryReport report : reports) {
            if (explain) {
                ExplainLines.of(report).forEach(terminal::say);
            }
            report.leftOut().forEach(problem -> terminal.say("warning: left out " + problem));
        }
        return reports.stream().allMatch(report -> report.leftOut().isEmpty()) ? ExitCode.DONE : ExitCode.REJECTED_ROWS;
    }

    private int serve(LazySettings settings, InetSocketAddress address) {
        if (address.isUnresolved() || !Addresses.isLoopback(address)) {
            throw new FreshetException(
                    Fault.USAGE,
                    "the page asks for no password, so it listens only on loopback; reach it through ssh -L");
        }
        try (LazyPage page = LazyPage.start(settings, query == null ? "" : query, address)) {
            stop.await(() -> terminal.result("ready: page at " + page.address()));
        }
        return ExitCode.DONE;
    }
}
