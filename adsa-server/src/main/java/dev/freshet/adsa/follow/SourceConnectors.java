package dev.freshet.adsa.follow;

import dev.freshet.connectors.ConnectorRegistry;
import dev.freshet.connectors.agent.ConnectorKind;
import dev.freshet.connectors.agent.SourceConnector;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.SourceLineage;
import dev.freshet.pipeline.sections.SourceSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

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
