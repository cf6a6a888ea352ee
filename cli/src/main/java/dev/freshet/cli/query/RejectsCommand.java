package dev.freshet.cli.query;

import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.Terminal;
import dev.freshet.cli.options.PipelineOptions;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "rejects",
        description = "Lists the rejected rows, oldest first, each with its origin, status and reason.")
public final class RejectsCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private PipelineOptions pipeline;

    @Mixin
    private RejectChoice choice;

    public RejectsCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        choice.print(choice.in(pipeline.read(terminal)), (rows, row) -> true, terminal);
        return ExitCode.DONE;
    }
}
