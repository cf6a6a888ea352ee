package dev.freshet.adsa.follow;

import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.connectors.ConnectorRegistry;
import dev.freshet.connectors.agent.ConnectorAgent;
import dev.freshet.connectors.agent.ConnectorKind;
import dev.freshet.connectors.agent.SourceConnector;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.SourceLineage;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.pipeline.sections.SourceSettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.regulator.internal.Endpoint;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Asks the registry for the connectors of a plan's live sources, and tells them what they must know of that plan. */
public final class SourceConnectors {
    private SourceConnectors() {}

    /** For a look at the sources. An agent also needs a folder in which to note the rows of the files that it follows. */
    public static List<SourceConnector> of(Plan plan, List<SourceSettings> sources, List<String> toReadAgain) {
        return of(plan, sources, toReadAgain, Optional.empty());
    }

    public static List<SourceConnector> of(
            Plan plan, List<SourceSettings> sources, List<String> toReadAgain, Optional<Path> sentRows) {
        CopyOrder order = new CopyOrder(plan);
        return ConnectorRegistry.connectorsFor(
                sources,
                new ConnectorKind.Options(
                        plan.pipeline().zone(),
                        order.sources(),
                        order::before,
                        source -> SourceLineage.leastLateness(plan, source),
                        toReadAgain,
                        sentRows));
    }

    /** An agent that is yet to be started. */
    static ConnectorAgent agent(
            Deployment deployment,
            List<SourceConnector> connectors,
            Supplier<Endpoint> stagingArea,
            ConnectorAgent.Listener listener) {
        return new ConnectorAgent(connectors, new CopyOrder(deployment.plan())::before, stagingArea, listener);
    }

    /** The connectors of all live sources, for a process that has the data folder. */
    public static List<SourceConnector> ofAll(Deployment deployment) {
        return of(
                deployment.plan(),
                liveSources(deployment.pipeline()),
                List.of(),
                Optional.of(deployment.folder().sentRows()));
    }

    public static List<SourceSettings> liveSources(Pipeline pipeline) {
        return pipeline.sources().stream()
                .filter(source -> source.live().isPresent())
                .toList();
    }

    /** The same, or a refusal if there is none. */
    public static List<SourceSettings> requireLiveSources(Pipeline pipeline, String otherwise) {
        List<SourceSettings> live = liveSources(pipeline);
        if (live.isEmpty()) {
            throw new FreshetException(
                    Fault.USAGE,
                    pipeline.file() + " has no live source; give one a tail, spool, mysql or kafka key" + otherwise);
        }
        return live;
    }

    /** The order in which to run connectors one after another, so that a source is read after those that it looks up. */
    public static Comparator<SourceConnector> readingOrder(Plan plan, Predicate<String> counted) {
        List<String> names = new CopyOrder(plan).sources();
        return Comparator.comparingInt(connector -> connector.sources().stream()
                .filter(counted)
                .mapToInt(names::indexOf)
                .max()
                .orElseThrow());
    }

    static String describe(List<SourceConnector> connectors) {
        return connectors.stream().map(SourceConnector::description).collect(Collectors.joining("; "));
    }

    /** Finds what would stop an agent at its start, as far as this machine's variables tell. It connects to nothing. */
    public static void check(Plan plan) {
        for (SourceSettings source : plan.pipeline().sources()) {
            source.live().ifPresent(live -> {
                live.checkChoices(source.spec().schema());
                if (live.setting().isKnown()) {
                    of(plan, List.of(source), List.of());
                }
            });
        }
    }
}
