package dev.freshet.connectors.agent;

import dev.freshet.connectors.file.SenderNames;
import dev.freshet.records.BackgroundThread;
import dev.freshet.records.FreshetException;
import dev.freshet.records.wire.SourceProgress;
import dev.freshet.regulator.internal.Endpoint;
import dev.freshet.regulator.internal.ProgressLink;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/**
 * Tells the staging area, several times a second, how far each of an agent's sources is staged. It has a connection of
 * its own, so that it is heard while a connector is held back or waits out an outage.
 */
final class AgentProgressReporter {
    private static final long PERIOD_MILLIS = 250;
    private static final long RETRY_MILLIS = 500;

    private final List<ConnectorThread> connectors;
    private final Supplier<Endpoint> stagingArea;
    private final BackgroundThread thread = BackgroundThread.of("progress reporter", this::runUntilStopped);

    AgentProgressReporter(List<ConnectorThread> connectors, Supplier<Endpoint> stagingArea) {
        this.connectors = connectors;
        this.stagingArea = stagingArea;
    }

    void start() {
        thread.start();
    }

    /** Sends a last report, which tells why a connector has halted, and hangs up. */
    void stop(Duration timeout) {
        thread.interrupt();
        thread.join(timeout);
    }

    private void runUntilStopped() throws InterruptedException {
        while (true) {
            reportUntilLost();
            Thread.sleep(RETRY_MILLIS);
        }
    }

    private void reportUntilLost() throws InterruptedException {
        String sender = SenderNames.ofFeed(progress().get(0).source(), "progress");
        try (ProgressLink link = new ProgressLink(stagingArea.get(), sender, ConnectorThread.PATIENCE)) {
            try {
                while (true) {
                    link.awaitConnected();
                    link.report(progress());
                    Thread.sleep(PERIOD_MILLIS);
                }
            } finally {
                link.report(progress());
            }
        } catch (FreshetException lost) {
            // The connectors meet the same outage or refusal, and tell the user.
        }
    }

    private List<SourceProgress> progress() {
        return connectors.stream().flatMap(ConnectorThread::progress).toList();
    }
}
