package dev.freshet.connectors.file;

import dev.freshet.records.block.Changes;
import dev.freshet.regulator.internal.DirectSender;
import java.time.Duration;
import java.util.Optional;

/** Makes the reader of a file wait while it is too far ahead of the warehouse. */
final class LeadLimitedChannel implements SendChannel {
    private static final Duration LEAD_CHECK_PERIOD = Duration.ofMillis(20);

    private final SendChannel channel;
    private final long leadRows;

    LeadLimitedChannel(SendChannel channel, long leadRows) {
        this.channel = channel;
        this.leadRows = leadRows;
    }

    @Override
    public Optional<String> cursor() {
        return channel.cursor();
    }

    @Override
    public void send(Changes changes, String cursor) throws InterruptedException {
        channel.send(changes, cursor);
        boolean allLoaded = false;
        while (!allLoaded && progress().sentRows() - progress().loadedRows() > leadRows) {
            allLoaded = awaitLoaded(LEAD_CHECK_PERIOD);
        }
    }

    @Override
    public void awaitStaged() throws InterruptedException {
        channel.awaitStaged();
    }

    @Override
    public boolean awaitLoaded(Duration timeout) throws InterruptedException {
        return channel.awaitLoaded(timeout);
    }

    @Override
    public DirectSender.Progress progress() {
        return channel.progress();
    }

    @Override
    public void close() {
        channel.close();
    }
}
