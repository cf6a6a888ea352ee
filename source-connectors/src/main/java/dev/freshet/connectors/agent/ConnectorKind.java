package dev.freshet.connectors.agent;

import dev.freshet.pipeline.sections.LiveSource;
import dev.freshet.pipeline.sections.SourceSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * A kind of live source, such as {@code kafka}, and how its connectors are made.
 *
 * @param settings the class of a source's settings, by which the kind is picked
 * @param factory is given all sources of the kind at once, since those of one server may share a connector
 */
public record ConnectorKind(
        Class<? extends LiveSource> settings,
        BiFunction<List<SourceSettings>, Options, List<SourceConnector>> factory) {
    /**
     * What connectors are told of the plan and of this run.
     *
     * @param copyOrder all of the pipeline's sources, in the order in which they are first read
     * @param lookups gives the sources that the rows of a source look up
     * @param lateness gives the least lateness among the windows that a source feeds
     * @param toReadAgain the sources whose cursors are given up
     * @param sentRows the folder in which the rows of followed files are noted
     */
    public record Options(
            ZoneId zone,
            List<String> copyOrder,
            Function<String, Set<String>> lookups,
            Function<String, Optional<Duration>> lateness,
            List<String> toReadAgain,
            Optional<Path> sentRows) {}

    /** Makes the connector of one source. */
    public interface SingleFactory<L extends LiveSource> {
        SourceConnector create(L settings, SourceSettings source, Options options);
    }

    public static <L extends LiveSource> ConnectorKind onePerSource(Class<L> settings, SingleFactory<L> factory) {
        return new ConnectorKind(
                settings,
                (sources, options) -> sources.stream()
                        .map(source ->
                                factory.create(settings.cast(source.live().orElseThrow()), source, options))
                        .toList());
    }
}
