package dev.freshet.connectors;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import dev.freshet.connectors.agent.ConnectorKind;
import dev.freshet.connectors.agent.SourceConnector;
import dev.freshet.connectors.kafka.KafkaConnector;
import dev.freshet.connectors.mysql.MySqlConnector;
import dev.freshet.connectors.spool.SpoolConnector;
import dev.freshet.connectors.tail.TailConnector;
import dev.freshet.pipeline.sections.SourceSettings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The kinds of live source that Freshet follows. A new connector is added to the list here. */
public final class ConnectorRegistry {
    private static final Map<Class<?>, ConnectorKind> KINDS = Stream.of(
                    SpoolConnector.KIND, TailConnector.KIND, KafkaConnector.KIND, MySqlConnector.KIND)
            .collect(toMap(ConnectorKind::settings, kind -> kind));

    private ConnectorRegistry() {}

    /** The connectors that together follow these live sources. They connect to nothing yet. */
    public static List<SourceConnector> connectorsFor(List<SourceSettings> sources, ConnectorKind.Options options) {
        List<SourceConnector> connectors = new ArrayList<>();
        sources.stream()
                .collect(groupingBy(ConnectorRegistry::kindOf, LinkedHashMap::new, toList()))
                .forEach((kind, ofKind) -> connectors.addAll(kind.factory().apply(ofKind, options)));
        return connectors;
    }

    private static ConnectorKind kindOf(SourceSettings source) {
        return requireNonNull(KINDS.get(source.live().orElseThrow().getClass()), "no connector is registered for it");
    }
}
