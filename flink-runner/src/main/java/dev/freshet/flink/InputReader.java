package dev.freshet.flink;

import static java.util.Objects.requireNonNull;

import dev.freshet.connectors.file.FileOutcome;
import dev.freshet.flink.input.InputSequencer;
import dev.freshet.flink.stage.ParcelTransport;
import dev.freshet.flink.stage.StageGraph;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.core.io.InputStatus;
import org.jspecify.annotations.Nullable;

/** Runs a {@link InputSequencer} on the source task's thread, so that a checkpoint always falls between two positions. */
final class InputReader
        implements SourceReader<Tuple3<Integer, Integer, byte[]>, InputSource.Saved>, InputSequencer.Listener {
    private static final long PROGRESS_PERIOD_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final JobSpec spec;
    private final StageGraph layout;
    /** What the user is to hear. A source cannot reach Flink's accumulators, so it goes by way of the committer. */
    private final Queue<ReaderNotices> notices = new ConcurrentLinkedQueue<>();

    private long progressToldNanos = System.nanoTime();
    private byte[] saved = {};
    private @Nullable InputSequencer sequencer;
    private @Nullable ParcelTransport post;
    private volatile CompletableFuture<Void> available = new CompletableFuture<>();

    InputReader(JobSpec spec) {
        this.spec = spec;
        this.layout = spec.layout();
    }

    /** Flink hands a restored split over before the start. */
    @Override
    public void addSplits(List<InputSource.Saved> splits) {
        saved = splits.get(0).bytes();
    }

    @Override
    public void start() {
        FlinkFailures.guard(() -> {
            sequencer = new InputSequencer(layout, saved, this);
            if (spec.ends()) {
                sequencer.read(spec.files(layout.plan().pipeline()));
            } else {
                sequencer.follow(InputSequencer.topics(layout.plan()));
            }
        });
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Tuple3<Integer, Integer, byte[]>> output) {
        ParcelTransport mail = post != null ? post : ParcelRecords.through(layout, output::collect);
        post = mail;
        for (ReaderNotices next = notices.poll(); next != null; next = notices.poll()) {
            output.collect(Tuple3.of(layout.committer().number(), ReaderNotices.KEY, next.encode()));
        }
        FlinkFailures.guard(() -> requireNonNull(sequencer).step(mail));
        return hasWork() ? InputStatus.MORE_AVAILABLE : InputStatus.NOTHING_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        if (available.isDone()) {
            available = new CompletableFuture<>();
        }
        if (hasWork()) {
            wake();
        }
        return available;
    }

    @Override
    public List<InputSource.Saved> snapshotState(long checkpoint) {
        if (!spec.ends() && System.nanoTime() - progressToldNanos >= PROGRESS_PERIOD_NANOS) {
            progressToldNanos = System.nanoTime();
            notices.add(new ReaderNotices.Progress(requireNonNull(sequencer).progress()));
        }
        return List.of(new InputSource.Saved(requireNonNull(sequencer).save()));
    }

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void wake() {
        available.complete(null);
    }

    @Override
    public void notice(String message) {
        notices.add(new ReaderNotices.Notice(message));
        wake();
    }

    @Override
    public void fileEnded(FileOutcome outcome, long lastPosition) {
        notices.add(new ReaderNotices.FileEnded(outcome, lastPosition));
    }

    @Override
    public void close() {
        if (sequencer != null) {
            sequencer.close();
        }
    }

    private boolean hasWork() {
        return !notices.isEmpty() || requireNonNull(sequencer).hasWork();
    }
}
