package dev.freshet.flink.input;

import dev.freshet.connectors.agent.SourceFeed;
import dev.freshet.connectors.file.SendChannel;
import dev.freshet.records.block.Changes;
import dev.freshet.regulator.internal.DirectSender;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The feed from a file or a connector into the job. Its cursor is stored in Flink's checkpoints, since a job has no log.
 */
final class JobFeed implements SendChannel, SourceFeed {
    private final String sender;
    private final ReaderThreads readers;
    private SenderOffset place;
    /** A connector reads an unfinished transaction from its start again. */
    private long fragmentsToSkip;

    private long sentRows;

    JobFeed(String sender, SenderOffset place, ReaderThreads readers) {
        this.sender = sender;
        this.place = place;
        this.readers = readers;
        this.fragmentsToSkip = place.fragments();
    }

    @Override
    public Optional<String> cursor() {
        return place.known();
    }

    @Override
    public void send(Changes changes, String cursor) throws InterruptedException {
        sentRows += (long) changes.rows().size() + changes.unreadable().size();
        send(List.of(changes), cursor);
    }

    @Override
    public void send(List<Changes> changes, String cursor) throws InterruptedException {
        moveTo(new SenderOffset(cursor, 0), changes);
    }

    @Override
    public void sendFragment(List<Changes> changes) throws InterruptedException {
        if (fragmentsToSkip > 0) {
            fragmentsToSkip--;
        } else {
            moveTo(new SenderOffset(place.cursor(), place.fragments() + 1), changes);
        }
    }

    /** Nothing that is read here is forgotten by its source, so there is nothing to wait for. */
    @Override
    public void awaitStaged() {}

    /** The committer is the one who knows, and says so itself. */
    @Override
    public boolean awaitLoaded(Duration timeout) {
        return true;
    }

    @Override
    public DirectSender.Progress progress() {
        return new DirectSender.Progress(sentRows, sentRows, 0, 0);
    }

    @Override
    public void requireAlive() throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
    }

    @Override
    public void close() {}

    private void moveTo(SenderOffset next, List<Changes> changes) throws InterruptedException {
        place = next;
        readers.hand(new ReaderEvent.Changed(sender, changes, next));
    }
}
