package dev.freshet.cli.query;

import dev.freshet.adsa.deploy.WarehouseReader;
import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.Terminal;
import dev.freshet.cli.options.PipelineOptions;
import dev.freshet.cli.options.ResultOptions;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "sql", description = "Queries the warehouse, whether or not the service runs.")
public final class SqlCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private PipelineOptions pipeline;

    @Parameters(
            index = "1",
            paramLabel = "QUERY",
            description = "One statement that only reads, in the warehouse's own SQL.")
    private String query;

    @Mixin
    private ResultOptions result;

    public SqlCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        WarehouseReader warehouse = new WarehouseReader(pipeline.read(terminal));
        result.print(sink -> warehouse.query(query, sink), terminal);
        return ExitCode.DONE;
    }
}
