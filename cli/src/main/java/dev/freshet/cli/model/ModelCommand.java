package dev.freshet.cli.model;

import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.Terminal;
import dev.freshet.records.Messages;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "model", description = "Solves queueing models.", synopsisSubcommandLabel = "COMMAND")
public final class ModelCommand {
    enum Form {
        TABLE,
        JSON
    }

    private final Terminal terminal;

    public ModelCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(name = "solve", description = "Prints the steady state of a Jackson network or a single station.")
    int solve(
            @Parameters(paramLabel = "FILE", description = "The model, in JSON.") Path file,
            @Option(
                            names = "--format",
                            paramLabel = "table|json",
                            defaultValue = "table",
                            description = "Default: table.")
                    Form form)
            throws IOException {
        SolutionText solution = ModelFile.solve(file);
        if (form == Form.JSON) {
            solution.printJson(terminal.out());
        } else {
            solution.printTables(terminal.out());
        }
        if (solution.overloaded().isEmpty()) {
            return ExitCode.DONE;
        }
        terminal.say("freshet: " + file + " has no steady state: the load is 1 or more at "
                + String.join(
                        ", ",
                        solution.overloaded().stream().map(Messages::quote).toList())
                + "; add servers, speed them up or lower the arrival rate");
        return ExitCode.FAILED;
    }
}
