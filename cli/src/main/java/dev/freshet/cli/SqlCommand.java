package dev.freshet.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "sql", description = "Queries the warehouse, whether or not the service runs.")
final class SqlCommand implements Callable<Integer> {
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

    SqlCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        WarehouseReader warehouse = new WarehouseReader(pipeline.read(terminal));
        result.print(sink -> warehouse.query(query, sink), terminal);
        return ExitCode.DONE;
    }
}
