package dev.freshet.cli.watch;

import dev.freshet.adsa.deploy.ServiceClient;
import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.StopSignal;
import dev.freshet.cli.console.Terminal;
import dev.freshet.cli.options.DurationConverter;
import dev.freshet.cli.options.ServiceOptions;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "top", description = "Shows a running service's steps, queues and bottleneck, live.")
public final class TopCommand implements Callable<Integer> {
    private static final Duration SHORTEST_PERIOD = Duration.ofMillis(100);
    private static final String HOME = "\033[H";
    private static final String NEXT_LINE = "\r\033[B";
    private static final String WRAP_OFF = "\033[?7l";
    private static final String WRAP_ON = "\033[?7h";
    private static final String CLEAR_LINE = "\033[K";
    private static final String CLEAR_BELOW = "\033[J";

    private final Terminal terminal;
    private final StopSignal stop;

    @Parameters(arity = "0..1", paramLabel = "PIPELINE", description = ServiceOptions.PIPELINE)
    private @Nullable Path pipeline;

    @Mixin
    private ServiceOptions service;

    @Option(
            names = "--every",
            paramLabel = "DURATION",
            converter = DurationConverter.class,
            description = "The time between pages. Default: 1s.")
    private Duration period = Duration.ofSeconds(1);

    @Option(
            names = {"--count", "-n"},
            paramLabel = "N",
            description = "Ends after this many pages. Default: never on a terminal, else 1.")
    private @Nullable Long pages;

    public TopCommand(Terminal terminal, StopSignal stop) {
        this.terminal = terminal;
        this.stop = stop;
    }

    @Override
    public Integer call() throws InterruptedException {
        boolean onScreen = terminal.showsResults();
        long left = pages != null ? pages : onScreen ? Long.MAX_VALUE : 1;
        if (left < 1 || period.compareTo(SHORTEST_PERIOD) < 0) {
            throw new FreshetException(Fault.USAGE, "give --count of at least 1, and --every of at least 100ms");
        }
        ServiceClient client = service.find(terminal, pipeline);
        stop.heed();
        do {
            show(ReportText.top(client.report()), onScreen);
        } while (--left > 0 && !terminal.outWriter().checkError() && !stop.isRequestedWithin(period));
        return ExitCode.DONE;
    }

    private void show(List<String> lines, boolean onScreen) {
        List<String> printable = lines.stream().map(Messages::printable).toList();
        PrintWriter out = terminal.outWriter();
        out.print(onScreen ? redrawn(printable) : String.join("\n", printable) + "\n\n");
        out.flush();
    }

    /**
     * Writes over the last page, since clearing it first would flicker. Nothing wraps or scrolls, so a small screen keeps
     * the top of the page, whatever its size.
     */
    private static String redrawn(List<String> lines) {
        StringBuilder page = new StringBuilder(HOME + WRAP_OFF);
        lines.forEach(line -> page.append(line).append(CLEAR_LINE).append(NEXT_LINE));
        return page + CLEAR_BELOW + WRAP_ON;
    }
}
