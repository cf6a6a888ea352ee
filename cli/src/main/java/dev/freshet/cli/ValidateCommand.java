package dev.freshet.cli;

import dev.freshet.pipeline.Pipeline;
import dev.freshet.warehouse.jdbc.JdbcWarehouse;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "validate", description = "Checks a pipeline file, and writes nothing.")
final class ValidateCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private PipelineOptions options;

    @Option(
            names = "--connect",
            description = "Also reads the secrets, connects to the warehouse and checks the tables that exist.")
    private boolean connect;

    ValidateCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Deployment deployment = options.read(terminal);
        Pipeline pipeline = deployment.pipeline();
        if (connect) {
            deployment.ingestSecurity();
            pipeline.alerts().forEach(alert -> {
                alert.webhook();
                alert.headers();
            });
            terminal.result("warehouse: " + JdbcWarehouse.check(deployment.warehouse()));
        }
        terminal.result(
                pipeline.file() + " is valid: " + count(pipeline.sources().size(), "source") + ", "
                        + count(pipeline.steps().size(), "step") + ", "
                        + count(pipeline.tables().size(), "table"));
        return ExitCode.DONE;
    }

    private static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
