package dev.freshet.cli;

import dev.freshet.cli.authoring.ExplainCommand;
import dev.freshet.cli.authoring.InitCommand;
import dev.freshet.cli.authoring.SchemaCommand;
import dev.freshet.cli.authoring.TestCommand;
import dev.freshet.cli.authoring.ValidateCommand;
import dev.freshet.cli.change.ApplyCommand;
import dev.freshet.cli.change.RebuildCommand;
import dev.freshet.cli.change.ReconcileCommand;
import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.StopSignal;
import dev.freshet.cli.console.Terminal;
import dev.freshet.cli.demo.DemoCommand;
import dev.freshet.cli.lazy.LazyCommand;
import dev.freshet.cli.load.BatchCommand;
import dev.freshet.cli.load.LoadCommand;
import dev.freshet.cli.load.SendCommand;
import dev.freshet.cli.model.ModelCommand;
import dev.freshet.cli.predict.PredictCommand;
import dev.freshet.cli.query.RejectsCommand;
import dev.freshet.cli.query.ReplayCommand;
import dev.freshet.cli.query.SqlCommand;
import dev.freshet.cli.serve.AgentCommand;
import dev.freshet.cli.serve.FlinkCommand;
import dev.freshet.cli.serve.RunCommand;
import dev.freshet.cli.serve.WarehouseCommand;
import dev.freshet.cli.watch.StatusCommand;
import dev.freshet.cli.watch.TapCommand;
import dev.freshet.cli.watch.TopCommand;
import dev.freshet.lazy.LazyRepository;
import dev.freshet.records.FreshetException;
import dev.freshet.records.Heap;
import dev.freshet.records.Messages;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The entry point: picks the command, and turns whatever goes wrong into one line and an exit code. */
@Command(
        name = "freshet",
        description = "Keeps a data warehouse milliseconds behind its sources, with every change applied exactly once.",
        mixinStandardHelpOptions = true,
        versionProvider = Freshet.Version.class,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        usageHelpWidth = 100,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {"0:done", "1:failed", "2:wrong usage or pipeline", "3:done, but this run rejected rows"})
public final class Freshet {
    private Freshet() {}

    public static void main(String[] arguments) throws InterruptedException {
        Thread preparation = new Thread(() -> prepareFor(arguments), "freshet-preparation");
        preparation.start();
        Terminal terminal = Terminal.ofProcess();
        StopSignal stop = StopSignal.ofProcess();
        Thread.setDefaultUncaughtExceptionHandler(new UncaughtFailureHandler(failure -> report(failure, terminal)));
        int exitCode = run(terminal, stop, arguments);
        // A native library must not be half loaded when the process ends.
        preparation.join();
        stop.exit(exitCode);
    }

    /** Uses another core while the arguments are parsed. */
    private static void prepareFor(String[] arguments) {
        if (arguments.length > 0 && arguments[0].equals("lazy")) {
            LazyRepository.loadEngine();
        }
    }

    static int run(Terminal terminal, StopSignal stop, String... arguments) {
        CommandLine commands = new CommandLine(new Freshet());
        List<Object> all = List.of(
                new DemoCommand(terminal, stop),
                new InitCommand(terminal),
                new ValidateCommand(terminal),
                new TestCommand(terminal),
                new SchemaCommand(terminal),
                new ExplainCommand(terminal),
                new RunCommand(terminal, stop),
                new WarehouseCommand(terminal, stop),
                new AgentCommand(terminal, stop),
                new SendCommand(terminal),
                new LoadCommand(terminal),
                new BatchCommand(terminal, stop),
                new PredictCommand(terminal),
                new ModelCommand(terminal),
                new StatusCommand(terminal),
                new TopCommand(terminal, stop),
                new TapCommand(terminal, stop),
                new LazyCommand(terminal, stop),
                new SqlCommand(terminal),
                new RejectsCommand(terminal),
                new ReplayCommand(terminal),
                new ApplyCommand(terminal),
                new RebuildCommand(terminal),
                new ReconcileCommand(terminal),
                new FlinkCommand(terminal, stop));
        // Picocli takes its time over each command, so it gets them all only when none is named.
        List<Object> named = all.stream()
                .filter(command -> arguments.length > 0 && nameOf(command).equals(arguments[0]))
                .toList();
        // A method reference here would keep picocli's main class out of the launcher's archive.
        for (Object command : named.isEmpty() ? all : named) {
            commands.addSubcommand(command);
        }
        if (named.isEmpty()) {
            commands.addSubcommand(new CompletionCommand()).addSubcommand(new HelpCommand());
        }
        commands.setOut(terminal.outWriter())
                .setErr(terminal.errWriter())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((mistake, typed) -> reportUsage(mistake, terminal))
                .setExecutionExceptionHandler((failure, command, parsed) -> report(failure, terminal));
        if (arguments.length == 0) {
            commands.usage(terminal.errWriter());
            return ExitCode.USAGE;
        }
        try {
            UsageMistakes.requireUrlsInPlace(arguments);
            return commands.execute(arguments);
        } catch (FreshetException | Error e) {
            return report(e, terminal);
        }
    }

    private static String nameOf(Object command) {
        return command.getClass().getAnnotation(Command.class).name();
    }

    private static int reportUsage(ParameterException mistake, Terminal terminal) {
        String command = mistake.getCommandLine().getCommandSpec().qualifiedName();
        terminal.say("freshet: " + UsageMistakes.describe(mistake) + " (see " + command + " --help)");
        return ExitCode.USAGE;
    }

    private static int report(Throwable failure, Terminal terminal) {
        LoggerFactory.getLogger(Freshet.class).debug("the failure in full", failure);
        if (Heap.ranOut(failure)) {
            terminal.say(UncaughtFailureHandler.OUT_OF_MEMORY);
        } else if (failure instanceof FreshetException known) {
            terminal.say("freshet: " + known.getMessage());
            return known.fault() == FreshetException.Fault.USAGE ? ExitCode.USAGE : ExitCode.FAILED;
        } else if (failure instanceof IOException io) {
            terminal.say("freshet: " + Messages.reason(io));
        } else {
            terminal.say("freshet: internal error: " + failure + "; FRESHET_LOG=debug shows where");
        }
        return ExitCode.FAILED;
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Freshet.class.getPackage().getImplementationVersion();
            return new String[] {"freshet " + Objects.requireNonNullElse(version, "(not packaged)")};
        }
    }
}
