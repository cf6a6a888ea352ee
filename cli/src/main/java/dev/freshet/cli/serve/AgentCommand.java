package dev.freshet.cli.serve;

import static dev.freshet.records.Messages.quote;
import static dev.freshet.records.Messages.suggestion;
import static java.util.stream.Collectors.joining;

import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.follow.AgentPlan;
import dev.freshet.adsa.follow.CopyOrder;
import dev.freshet.adsa.follow.SourceConnectors;
import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.StopSignal;
import dev.freshet.cli.console.Terminal;
import dev.freshet.cli.options.PipelineOptions;
import dev.freshet.cli.options.StagingAddressOption;
import dev.freshet.connectors.agent.ConnectorAgent;
import dev.freshet.connectors.agent.SourceConnector;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.pipeline.sections.SourceSettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "agent",
        description = "Follows files, spools, binlogs and topics until it is stopped. Prints a line that starts with"
                + " \"ready\".",
        footer = StagingAddressOption.TOKEN_HELP)
public final class AgentCommand implements Callable<Integer> {
    private final Terminal terminal;
    private final StopSignal stop;
    private final AtomicBoolean hasBeenReady = new AtomicBoolean();

    @Mixin
    private PipelineOptions pipeline;

    @Mixin
    private StagingAddressOption stagingArea;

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

    public AgentCommand(Terminal terminal, StopSignal stop) {
        this.terminal = terminal;
        this.stop = stop;
    }

    @Override
    public Integer call() throws InterruptedException {
        Deployment deployment = pipeline.read(terminal);
        requireLiveSources(deployment.pipeline());
        AgentPlan plan = new AgentPlan(deployment, chosen(deployment.pipeline()), Optional.empty());
        stop.heed();
        for (Optional<AgentPlan> next = follow(plan, true); next.isPresent(); ) {
            next = follow(next.get(), false);
        }
        terminal.say("stopped: the next start goes on from here");
        return ExitCode.DONE;
    }

    /** Follows the sources until it is stopped, or until the service has another plan. It then returns what follows. */
    private Optional<AgentPlan> follow(AgentPlan plan, boolean first) throws InterruptedException {
        Deployment deployment = plan.deployment();
        List<SourceConnector> connectors = SourceConnectors.of(
                deployment.plan(),
                plan.sources(),
                List.copyOf(toReadAgain),
                Optional.of(deployment.folder().sentRows()));
        News news = new News(plan, connectors);
        ConnectorAgent agent = new ConnectorAgent(
                connectors,
                new CopyOrder(deployment.plan())::before,
                () -> stagingArea.find(deployment, terminal),
                news);
        try (agent) {
            if (first) {
                agent.check();
            }
            agent.start();
            stop.await(() -> {}, news.otherPlan);
        }
        toReadAgain.removeAll(agent.startedSources());
        return stop.isRequested() ? Optional.empty() : Optional.of(replan(news.plan(), news.otherPlan.join()));
    }

    private AgentPlan replan(AgentPlan plan, Map<String, List<Field>> served) {
        Deployment edited = plan.deployment();
        try {
            edited = pipeline.read(terminal);
        } catch (FreshetException e) {
            terminal.say(e.getMessage() + " (the agent goes on with the file as it last read it)");
        }
        AgentPlan next = plan.next(edited, chosen(edited.pipeline()), served, terminal::say);
        if (next.sources().isEmpty()) {
            throw new FreshetException(Fault.USAGE, "the service's new plan leaves this agent no source to follow");
        }
        return next;
    }

    private void requireLiveSources(Pipeline file) {
        List<String> names = file.sources().stream()
                .filter(source -> source.live().isPresent())
                .map(source -> source.spec().name())
                .toList();
        if (names.isEmpty()) {
            throw new FreshetException(
                    Fault.USAGE, file.file() + " has no live source; give one a tail, spool, mysql or kafka key");
        }
        for (String name : Stream.concat(only.stream(), toReadAgain.stream()).toList()) {
            if (!names.contains(name)) {
                throw new FreshetException(Fault.USAGE, "no live source " + quote(name) + suggestion(name, names));
            }
        }
    }

    private List<SourceSettings> chosen(Pipeline file) {
        return file.sources().stream()
                .filter(source -> source.live().isPresent())
                .filter(source -> only.isEmpty() || only.contains(source.spec().name()))
                .toList();
    }

    private final class News implements ConnectorAgent.Listener {
        final CompletableFuture<Map<String, List<Field>>> otherPlan = new CompletableFuture<>();

        private final List<SourceConnector> connectors;
        private AgentPlan plan;

        News(AgentPlan plan, List<SourceConnector> connectors) {
            this.plan = plan;
            this.connectors = connectors;
        }

        synchronized AgentPlan plan() {
            return plan;
        }

        @Override
        public void ready() {
            terminal.result((hasBeenReady.getAndSet(true)
                            ? "took up the service's plan: following "
                            : "ready: following ")
                    + connectors.stream().map(SourceConnector::description).collect(joining("; ")));
        }

        @Override
        public synchronized boolean fits(Map<String, List<Field>> served) {
            if (!plan.fits(served)) {
                otherPlan.complete(served);
                return false;
            }
            plan = plan.heardFrom(served);
            return true;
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
