package dev.freshet.connectors.tail;

import dev.freshet.connectors.agent.ConnectorContext;
import dev.freshet.connectors.agent.ConnectorKind;
import dev.freshet.connectors.agent.SourceConnector;
import dev.freshet.formats.ReadSettings;
import dev.freshet.pipeline.sections.LiveSource;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** The {@code tail:} of one source. It polls, since no system's notices of change reach every kind of file system. */
public final class TailConnector implements SourceConnector {
    public static final ConnectorKind KIND = ConnectorKind.onePerSource(
            LiveSource.Tail.class,
            (tail, source, options) -> new TailConnector(
                    tail, ReadSettings.of(source.spec(), source.format(), options.zone()), options.sentRows()));

    private static final long SHORTEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** A folder of many files is looked through for at most a tenth of the time. */
    private static final int PAUSE_TO_SEARCH_RATIO = 9;

    private final FileGlob glob;
    private final ReadSettings settings;
    private final Optional<Path> sentRows;

    /** {@code sentRows} is the folder in which a keyless source's rows are noted, so that an edit does not double them. */
    public TailConnector(LiveSource.Tail tail, ReadSettings settings, Optional<Path> sentRows) {
        this.glob = tail.setting().parse(text -> new FileGlob(tail.base(), text));
        this.settings = settings;
        this.sentRows = sentRows;
    }

    @Override
    public String description() {
        return settings.source().name() + " from " + glob;
    }

    @Override
    public List<String> sources() {
        return List.of(settings.source().name());
    }

    @Override
    public boolean stallsEndByThemselves() {
        return false;
    }

    @Override
    public void follow(ConnectorContext staging) throws InterruptedException {
        try (FileFollower follower = new FileFollower(glob, settings, staging, InstantSource.system(), sentRows)) {
            staging.started();
            while (true) {
                long startNanos = System.nanoTime();
                long pauseNanos = follower.poll() ? 0 : (System.nanoTime() - startNanos) * PAUSE_TO_SEARCH_RATIO;
                TimeUnit.NANOSECONDS.sleep(Math.max(SHORTEST_PAUSE_NANOS, Math.min(LONGEST_PAUSE_NANOS, pauseNanos)));
            }
        }
    }
}
