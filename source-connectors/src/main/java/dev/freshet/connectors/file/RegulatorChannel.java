package dev.freshet.connectors.file;

import dev.freshet.records.block.Changes;
import dev.freshet.regulator.internal.DirectSender;
import java.time.Duration;
import java.util.Optional;

/** A channel over the flow regulator's protocol. */
final class RegulatorChannel implements Channel {
    private static final Duration LEAD_CHECK_PERIOD = Duration.ofMillis(20);

    private final DirectSender sender;
    private final long leadRows;
    private final ReadingPace pace = new ReadingPace(System.nanoTime());
    private long workStartNanos = System.nanoTime();

    RegulatorChannel(DirectSender sender, long leadRows) {
        this.sender = sender;
        this.leadRows = leadRows;
    }

    @Override
    public Optional<String> cursor() {
        return sender.cursor();
    }

    @Override
    public void send(Changes changes, String cursor) throws InterruptedException {
        // Not the sending, which may wait for room.
        Duration work = Duration.ofNanos(System.nanoTime() - workStartNanos);
        sender.send(changes, cursor);
        DirectSender.Progress counts = progress();
        boolean allLoaded =
                sender.awaitLoaded(pace.restAfter(work, counts.sentRows(), counts.loadedRows(), System.nanoTime()));
        while (!allLoaded && progress().sentRows() - progress().loadedRows() > leadRows) {
            allLoaded = sender.awaitLoaded(LEAD_CHECK_PERIOD);
        }
        workStartNanos = System.nanoTime();
    }

    @Override
    public void awaitStaged() throws InterruptedException {
        sender.awaitStaged();
    }

    @Override
    public boolean awaitLoaded(Duration timeout) throws InterruptedException {
        return sender.awaitLoaded(timeout);
    }

    @Override
    public DirectSender.Progress progress() {
        return sender.progress();
    }

    @Override
    public void close() {
        sender.close();
    }
}
