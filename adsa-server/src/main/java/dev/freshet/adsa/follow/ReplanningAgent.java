package dev.freshet.adsa.follow;

import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.connectors.agent.ConnectorAgent;
import dev.freshet.connectors.agent.SourceConnector;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.pipeline.sections.SourceSettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.type.Field;
import dev.freshet.regulator.internal.Endpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** The agent of {@code freshet agent}. It starts its connectors anew whenever it finds the service under another plan. */
public final class ReplanningAgent {
    /** What the agent needs of the program that runs it. Any thread may call it. */
    public interface Host {
        /** Reads the pipeline file as it is now. */
        Deployment readPipeline();

        Endpoint findStagingArea(Deployment deployment);

        /** Every connector is under way, for the first time or else under another plan. */
        void following(String description, boolean first);

        void notice(String message);

        void halted(FreshetException cause);

        /** Waits for the event, or until the agent is to stop, which makes it return false. It throws after a halt. */
        boolean await(CompletableFuture<?> event);
    }

    private final Host host;
    private final List<String> only;
    private final List<String> toReadAgain;
    private final AtomicBoolean hasBeenReady = new AtomicBoolean();

    /**
     * @param only the sources to follow; none for all that are live
     * @param toReadAgain the sources that give up their place, and are read anew
     */
    public ReplanningAgent(List<String> only, List<String> toReadAgain, Host host) {
        this.host = host;
        this.only = List.copyOf(only);
        this.toReadAgain = new ArrayList<>(toReadAgain);
    }

    /** Returns once the host has said to stop. */
    public void run() throws InterruptedException {
        Deployment deployment = host.readPipeline();
        requireKnownNames(deployment.pipeline());
        Optional<AgentPlan> next =
                Optional.of(new AgentPlan(deployment, chosen(deployment.pipeline()), Optional.empty()));
        for (boolean first = true; next.isPresent(); first = false) {
            next = follow(next.get(), first);
        }
    }

    /** Follows the sources until it is stopped, or until the service has another plan. It then returns what follows. */
    private Optional<AgentPlan> follow(AgentPlan plan, boolean first) throws InterruptedException {
        Deployment deployment = plan.deployment();
        List<SourceConnector> connectors = SourceConnectors.of(
                deployment.plan(),
                plan.sources(),
                List.copyOf(toReadAgain),
                Optional.of(deployment.folder().sentRows()));
        PlanWatcher watcher = new PlanWatcher(plan, SourceConnectors.describe(connectors));
        ConnectorAgent agent =
                SourceConnectors.agent(deployment, connectors, () -> host.findStagingArea(deployment), watcher);
        try (agent) {
            if (first) {
                agent.check();
            }
            agent.start();
            if (!host.await(watcher.otherPlan)) {
                return Optional.empty();
            }
        }
        toReadAgain.removeAll(agent.startedSources());
        return Optional.of(replan(watcher.plan(), watcher.otherPlan.join()));
    }

    private AgentPlan replan(AgentPlan plan, Map<String, List<Field>> served) {
        Deployment edited = plan.deployment();
        try {
            edited = host.readPipeline();
        } catch (FreshetException e) {
            host.notice(e.getMessage() + " (the agent goes on with the file as it last read it)");
        }
        AgentPlan next = plan.next(edited, chosen(edited.pipeline()), served, host::notice);
        if (next.sources().isEmpty()) {
            throw new FreshetException(Fault.USAGE, "the service's new plan leaves this agent no source to follow");
        }
        return next;
    }

    private void requireKnownNames(Pipeline file) {
        List<String> names = SourceConnectors.requireLiveSources(file, "").stream()
                .map(source -> source.spec().name())
                .toList();
        for (String name : Stream.concat(only.stream(), toReadAgain.stream()).toList()) {
            if (!names.contains(name)) {
                throw new FreshetException(
                        Fault.USAGE, "no live source " + Messages.quote(name) + Messages.suggestion(name, names));
            }
        }
    }

    private List<SourceSettings> chosen(Pipeline file) {
        return SourceConnectors.liveSources(file).stream()
                .filter(source -> only.isEmpty() || only.contains(source.spec().name()))
                .toList();
    }

    private final class PlanWatcher implements ConnectorAgent.Listener {
        final CompletableFuture<Map<String, List<Field>>> otherPlan = new CompletableFuture<>();
        private final String description;
        private AgentPlan plan;

        PlanWatcher(AgentPlan plan, String description) {
            this.plan = plan;
            this.description = description;
        }

        synchronized AgentPlan plan() {
            return plan;
        }

        @Override
        public void ready() {
            host.following(description, !hasBeenReady.getAndSet(true));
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
            host.notice(message);
        }

        @Override
        public void halted(FreshetException cause) {
            host.halted(cause);
        }
    }
}
