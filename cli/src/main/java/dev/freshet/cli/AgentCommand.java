package dev.freshet.cli;

import static dev.freshet.records.Messages.quote;
import static dev.freshet.records.Messages.suggestion;
import static java.util.stream.Collectors.joining;

import dev.freshet.connectors.agent.Agent;
import dev.freshet.connectors.agent.Connector;
import dev.freshet.pipeline.Pipeline;
import dev.freshet.pipeline.SourceSettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "agent",
        description = "Follows files, spools, binlogs and topics until it is stopped. Prints a line that starts with"
                + " \"ready\".",
        footer = StagingAddress.TOKEN_HELP)
final class AgentCommand implements Callable<Integer> {
    private final Terminal terminal;
    private final StopSignal stop;

    @Mixin
    private PipelineOptions pipeline;

    @Mixin
    private StagingAddress stagingArea;

    @Option(
            names = "--source",
            paramLabel = "NAME",
            split = ",",
            description = "Follows only these sources. Default: all that are live.")
    private List<String> only = new ArrayList<>();

    @Option(
            names = "--resnapshot",
            paramLabel = "NAME",
            split = ",",
            description =
                    "Gives up these sources' place in a binlog or topic, and reads them anew. For one start only.")
    private List<String> toReadAgain = new ArrayList<>();

    AgentCommand(Terminal terminal, StopSignal stop) {
        this.terminal = terminal;
        this.stop = stop;
    }

    @Override
    public Integer call() throws InterruptedException {
        Deployment deployment = pipeline.read(terminal);
        List<Connector> connectors = Connectors.of(deployment.plan(), chosen(deployment.pipeline()), toReadAgain);
        stop.heed();
        try (Agent agent =
                Agent.start(connectors, () -> stagingArea.find(deployment, terminal), new News(connectors))) {
            stop.await(() -> {});
        }
        terminal.say("stopped: the next start goes on from here");
        return ExitCode.DONE;
    }

    private List<SourceSettings> chosen(Pipeline file) {
        List<SourceSettings> live = file.sources().stream()
                .filter(source -> source.live().isPresent())
                .toList();
        List<String> names = live.stream().map(source -> source.spec().name()).toList();
        if (live.isEmpty()) {
            throw new FreshetException(
                    Fault.USAGE, file.file() + " has no live source; give one a tail, spool, mysql or kafka key");
        }
        for (String name : Stream.concat(only.stream(), toReadAgain.stream()).toList()) {
            if (!names.contains(name)) {
                throw new FreshetException(Fault.USAGE, "no live source " + quote(name) + suggestion(name, names));
            }
        }
        return live.stream()
                .filter(source -> only.isEmpty() || only.contains(source.spec().name()))
                .toList();
    }

    private final class News implements Agent.Listener {
        private final List<Connector> connectors;

        News(List<Connector> connectors) {
            this.connectors = connectors;
        }

        @Override
        public void ready() {
            terminal.result("ready: following "
                    + connectors.stream().map(Connector::description).collect(joining("; ")));
        }

        @Override
        public void notice(String message) {
            terminal.say(message);
        }

        @Override
        public void halted(FreshetException cause) {
            stop.fail(cause);
        }
    }
}
