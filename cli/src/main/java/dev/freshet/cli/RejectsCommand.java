package dev.freshet.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "rejects", description = "Lists the rejected rows, oldest first, each with its origin and reason.")
final class RejectsCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private PipelineOptions pipeline;

    @Mixin
    private ResultOptions result;

    RejectsCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        result.print(new WarehouseReader(pipeline.read(terminal))::rejects, terminal.out());
        return ExitCode.DONE;
    }
}
