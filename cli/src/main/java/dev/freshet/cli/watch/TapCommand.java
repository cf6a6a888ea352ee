package dev.freshet.cli.watch;

import dev.freshet.adsa.deploy.ServiceClient;
import dev.freshet.adsa.watch.StepTap;
import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.StopSignal;
import dev.freshet.cli.console.Terminal;
import dev.freshet.cli.options.ServiceOptions;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "tap",
        description =
                "Prints the rows that leave a step of a running service. It skips rows, and never slows the flow.",
        footer = "%nEach line is a row in JSON. One that the step takes back starts with \"_op\":\"delete\".")
public final class TapCommand implements Callable<Integer> {
    private static final Duration PERIOD = Duration.ofMillis(200);

    private final Terminal terminal;
    private final StopSignal stop;

    @Parameters(index = "0", paramLabel = "STEP", description = "A source, step or table.")
    private String step;

    @Parameters(index = "1", arity = "0..1", paramLabel = "PIPELINE", description = ServiceOptions.PIPELINE)
    private @Nullable Path pipeline;

    @Mixin
    private ServiceOptions service;

    @Option(
            names = {"--count", "-n"},
            paramLabel = "N",
            description = "Ends after this many rows.")
    private long rowsLeft = Long.MAX_VALUE;

    @Option(names = "--seconds", paramLabel = "N", description = "Ends after this long.")
    private int seconds = Integer.MAX_VALUE;

    public TapCommand(Terminal terminal, StopSignal stop) {
        this.terminal = terminal;
        this.stop = stop;
    }

    @Override
    public Integer call() throws InterruptedException {
        if (rowsLeft < 1 || seconds < 1) {
            throw new FreshetException(Fault.USAGE, "give --count and --seconds of at least 1");
        }
        // Other commands take the pipeline first, and no step has such a name.
        if (pipeline != null && step.matches(".*(/.*|\\.ya?ml)")) {
            String name = pipeline.toString();
            pipeline = Path.of(step);
            step = name;
        }
        ServiceClient client = service.find(terminal, pipeline);
        String path = "/api/tap/" + ServiceClient.escape(step);
        StepTap.Rows news = client.get(path, StepTap.Rows.class);
        stop.heed();
        terminal.say("tapping " + step
                + (news.unread().isEmpty()
                        ? ""
                        : "; nothing reads " + String.join(", ", news.unread()) + ", so it is not computed or shown"));
        long endNanos = System.nanoTime() + Duration.ofSeconds(seconds).toNanos();
        while (rowsLeft > 0
                && endNanos - System.nanoTime() > 0
                && !terminal.outWriter().checkError()
                && !stop.isRequestedWithin(PERIOD)) {
            news = client.get(path + "?from=" + news.next(), StepTap.Rows.class);
            print(news);
        }
        return ExitCode.DONE;
    }

    private void print(StepTap.Rows news) {
        if (news.missed() > 0) {
            terminal.say("skipped " + news.missed() + " rows");
        }
        news.rows().stream().limit(rowsLeft).forEach(row -> terminal.result(line(row)));
        rowsLeft -= news.rows().size();
    }

    private static String line(StepTap.Row row) {
        String members = row.json().substring(1);
        return row.sign() > 0 ? row.json() : "{\"_op\":\"delete\"" + (members.equals("}") ? "" : ",") + members;
    }
}
