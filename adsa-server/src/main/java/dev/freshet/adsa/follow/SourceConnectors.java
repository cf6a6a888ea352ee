package dev.freshet.adsa.follow;

import dev.freshet.connectors.agent.Connector;
import dev.freshet.connectors.kafka.KafkaConnector;
import dev.freshet.connectors.mysql.MySqlConnector;
import dev.freshet.connectors.spool.SpoolConnector;
import dev.freshet.connectors.tail.TailConnector;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.SourceLineage;
import dev.freshet.formats.ReadSettings;
import dev.freshet.pipeline.sections.LiveSource;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.pipeline.sections.SourceSettings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Picks a connector for each live source. */
public final class SourceConnectors {
    private SourceConnectors() {}

    /** For a look at the sources. An agent also needs a folder in which to note the rows of the files that it follows. */
    public static List<Connector> of(Plan plan, List<SourceSettings> sources, List<String> toReadAgain) {
        return of(plan, sources, toReadAgain, Optional.empty());
    }

    public static List<Connector> of(
            Plan plan, List<SourceSettings> sources, List<String> toReadAgain, Optional<Path> sentRows) {
        Pipeline pipeline = plan.pipeline();
        List<Connector> connectors = new ArrayList<>();
        for (SourceSettings source : sources) {
            LiveSource live = source.live().orElseThrow();
            ReadSettings reading = ReadSettings.of(source.spec(), source.format(), pipeline.zone());
            if (live instanceof LiveSource.Spool spool) {
                connectors.add(new SpoolConnector(spool, reading));
            } else if (live instanceof LiveSource.Tail tail) {
                connectors.add(new TailConnector(tail, reading, sentRows));
            } else if (live instanceof LiveSource.Kafka kafka) {
                connectors.add(new KafkaConnector(
                                kafka,
                                source,
                                pipeline.zone(),
                                toReadAgain.contains(source.spec().name()))
                        .feedingWindows(
                                SourceLineage.leastLateness(plan, source.spec().name())));
            }
        }
        CopyOrder order = new CopyOrder(plan);
        connectors.addAll(MySqlConnector.of(
                inOrder(order.sources(), sources), order.sources(), pipeline.zone(), toReadAgain, order::before));
        return connectors;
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

    private static List<SourceSettings> inOrder(List<String> order, List<SourceSettings> sources) {
        return sources.stream()
                .sorted(Comparator.comparingInt(
                        source -> order.indexOf(source.spec().name())))
                .toList();
    }
}
