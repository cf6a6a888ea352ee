package dev.freshet.connectors.spool;

import dev.freshet.connectors.agent.ConnectorContext;
import dev.freshet.connectors.agent.ConnectorKind;
import dev.freshet.connectors.agent.SourceConnector;
import dev.freshet.connectors.agent.SourceFeed;
import dev.freshet.formats.ReadSettings;
import dev.freshet.pipeline.sections.LiveSource;
import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Follows a spool. The programs that write it wake nobody, which would cost them a system call, so it is polled. */
public final class SpoolConnector implements SourceConnector {
    public static final ConnectorKind KIND = ConnectorKind.onePerSource(
            LiveSource.Spool.class,
            (spool, source, options) ->
                    new SpoolConnector(spool, ReadSettings.of(source.spec(), source.format(), options.zone())));

    /** Taking an entry from a writer that is only slow costs nothing but its writing the entry again. */
    private static final Duration WRITER_PATIENCE = Duration.ofSeconds(1);

    private static final long POLL_MILLIS = 5;
    private static final long ABSENT_POLL_MILLIS = 100;

    private final Path folder;
    private final ReadSettings settings;

    public SpoolConnector(LiveSource.Spool spool, ReadSettings settings) {
        if (settings.format().fixed() == null) {
            throw spool.setting().error("a spool holds raw records; give the source's format a copybook or widths");
        }
        this.folder = spool.folder();
        this.settings = settings;
    }

    @Override
    public String description() {
        return source() + " from the spool " + Messages.printable(folder.toString());
    }

    @Override
    public List<String> sources() {
        return List.of(source());
    }

    @Override
    public boolean stallsEndByThemselves() {
        return false;
    }

    @Override
    public void follow(ConnectorContext staging) throws InterruptedException {
        try {
            if (!SpoolFolder.exists(folder)) {
                staging.started();
                staging.notice(description() + ": waiting for a program to make it");
                staging.stalled(source(), "no program has made the spool " + folder);
            }
            while (!SpoolFolder.exists(folder)) {
                Thread.sleep(ABSENT_POLL_MILLIS);
            }
            try (SpoolFolder spool = SpoolFolder.open(folder)) {
                follow(spool, staging);
            }
        } catch (IOException e) {
            throw new FreshetException(
                    FreshetException.Fault.ENVIRONMENT, "cannot read and write it: " + Messages.reason(e), e);
        }
    }

    private String source() {
        return settings.source().name();
    }

    private void follow(SpoolFolder spool, ConnectorContext staging) throws IOException, InterruptedException {
        SourceFeed feed = staging.open(source(), "spool " + spool.identity());
        try (var shipment = new SpoolShipment(spool, feed, settings, WRITER_PATIENCE, staging::notice)) {
            boolean found = shipment.shipSome();
            staging.started();
            while (found || !spool.wasRemoved()) {
                shipment.sentThroughNanos().ifPresent(nanos -> staging.readThrough(source(), nanos));
                if (!found) {
                    feed.requireAlive();
                    Thread.sleep(POLL_MILLIS);
                }
                found = shipment.shipSome();
            }
            staging.notice(spool + " was removed, with whatever had not been shipped");
        }
    }
}
