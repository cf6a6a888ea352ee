package dev.freshet.connectors.file;

import dev.freshet.records.block.Changes;
import dev.freshet.regulator.internal.DirectSender;
import java.time.Duration;
import java.util.Optional;

/** Holds the reader of a file to a {@link ReadingPace}, and to a greatest lead over the warehouse. */
final class PacedChannel implements Channel {
    private static final Duration LEAD_CHECK_PERIOD = Duration.ofMillis(20);

    private final Channel channel;
    private final long leadRows;
    private final ReadingPace pace = new ReadingPace(System.nanoTime());
    private long workStartNanos = System.nanoTime();

    PacedChannel(Channel channel, long leadRows) {
        this.channel = channel;
        this.leadRows = leadRows;
    }

    @Override
    public Optional<String> cursor() {
        return channel.cursor();
    }

    @Override
    public void send(Changes changes, String cursor) throws InterruptedException {
        // Sending does not count as work, since it may wait for room.
        Duration work = Duration.ofNanos(System.nanoTime() - workStartNanos);
        channel.send(changes, cursor);
        DirectSender.Progress counts = progress();
        boolean allLoaded =
                awaitLoaded(pace.restAfter(work, counts.sentRows(), counts.loadedRows(), System.nanoTime()));
        while (!allLoaded && progress().sentRows() - progress().loadedRows() > leadRows) {
            allLoaded = awaitLoaded(LEAD_CHECK_PERIOD);
        }
        workStartNanos = System.nanoTime();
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
