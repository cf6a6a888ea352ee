package dev.freshet.connectors.file;

import dev.freshet.connectors.file.FileOutcome.State;
import dev.freshet.regulator.internal.DirectSender;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Sends several files in one run. Each is staged before the next begins, which keeps their order, and they load
 * meanwhile.
 */
final class FileShipment implements AutoCloseable {
    /** Each holds a connection, on which the news that it is loaded comes. */
    private static final int MAX_LOADING_FILES = 32;

    private static final Duration PROGRESS_INTERVAL = Duration.ofMillis(200);

    private static final class Loading {
        final CheckedFile file;
        final SendChannel channel;
        State state = State.NEW;

        Loading(CheckedFile file, SendChannel channel) {
            this.file = file;
            this.channel = channel;
        }
    }

    private final SendChannel.Opener channels;
    private final SendListener listener;
    private final long totalBytes;
    private final Deque<Loading> loading = new ArrayDeque<>();
    private final List<FileOutcome> outcomes = new ArrayList<>();
    private long stagedBytes;
    private long rowsOfOutcomes;

    FileShipment(SendChannel.Opener channels, SendListener listener, long totalBytes) {
        this.channels = channels;
        this.listener = listener;
        this.totalBytes = totalBytes;
    }

    void stage(CheckedFile file) throws InterruptedException {
        // A file that is named twice must hang up first, since a name has one connection at a time.
        while (loading.size() == MAX_LOADING_FILES
                || loading.stream().anyMatch(earlier -> earlier.file.sender().equals(file.sender()))) {
            finishOldest();
        }
        Loading current = new Loading(file, channels.open(file.sender()));
        loading.addLast(current);
        try (FileFeed feed = new FileFeed(
                file, current.channel, listener::notice, readBytes -> report(Math.min(readBytes, file.bytes())))) {
            current.state = feed.sendWhatIsNew();
        } catch (ChangedFileException refusal) {
            // The files before this one are staged, so the user should hear that they are loaded.
            loading.removeLast().channel.close();
            awaitLoaded();
            throw refusal;
        }
        current.channel.awaitStaged();
        stagedBytes += file.bytes();
    }

    List<FileOutcome> awaitLoaded() throws InterruptedException {
        while (!loading.isEmpty()) {
            finishOldest();
        }
        return List.copyOf(outcomes);
    }

    @Override
    public void close() {
        loading.forEach(unfinished -> unfinished.channel.close());
    }

    private void finishOldest() throws InterruptedException {
        Loading oldest = loading.getFirst();
        while (!oldest.channel.awaitLoaded(PROGRESS_INTERVAL)) {
            report(0);
        }
        report(0);
        DirectSender.Progress counts = oldest.channel.progress();
        loading.removeFirst().channel.close();
        SourceFile file = oldest.file.file();
        var outcome =
                new FileOutcome(file.path(), file.sourceName(), oldest.state, counts.sentRows(), counts.rejectedRows());
        rowsOfOutcomes += counts.sentRows();
        outcomes.add(outcome);
        listener.loaded(outcome);
    }

    private void report(long bytesOfCurrentFile) {
        long sentRows = rowsOfOutcomes;
        long loadedRows = rowsOfOutcomes;
        for (Loading file : loading) {
            DirectSender.Progress counts = file.channel.progress();
            sentRows += counts.sentRows();
            loadedRows += counts.loadedRows();
        }
        listener.progress(
                new SendListener.Progress(stagedBytes + bytesOfCurrentFile, totalBytes, sentRows, loadedRows));
    }
}
