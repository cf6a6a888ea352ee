package dev.freshet.flink.input;

import dev.freshet.connectors.agent.SourceConnector;
import dev.freshet.connectors.file.FileOutcome;
import dev.freshet.connectors.file.SourceFile;
import dev.freshet.connectors.kafka.GatewayConnector;
import dev.freshet.connectors.kafka.KafkaConnector;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.SourceLineage;
import dev.freshet.flink.stage.EntryStage;
import dev.freshet.flink.stage.ParcelTransport;
import dev.freshet.flink.stage.StageGraph;
import dev.freshet.flink.stage.StateHeader;
import dev.freshet.pipeline.sections.LiveSource;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.pipeline.sections.SourceSettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Numbers all that is read, as the staging area's log would, and sends it into the stages. One thread calls it.
 *
 * <pre>
 * saved = stamp, position (unsigned), its time (8), count, then for each: sender (text), cursor (text), fragments
 * </pre>
 */
public final class InputSequencer implements AutoCloseable {
    /** Between two checkpoints. It bounds what waits in the tasks for a slower branch, and the size of a commit. */
    private static final long MOST_BYTES_PER_CHECKPOINT = 32 << 20;

    /** What a position counts as, however few rows it has. */
    private static final long POSITION_BYTES = 8 << 10;

    /** Hears what the user should, and when there may be work again. */
    public interface Listener {
        /** Called on any thread. */
        void wake();

        /** Called on any thread. */
        void notice(String message);

        void fileEnded(FileOutcome outcome, long lastPosition);
    }

    private final Plan plan;
    private final EntryStage entrance;
    private final Listener listener;
    private final Map<String, SenderOffset> places = new TreeMap<>();
    private final Set<String> inTransaction = new HashSet<>();
    private final ReaderThreads readers;
    private long position;
    private long stagedMicros;
    private long bytesSinceCheckpoint;
    private boolean checkpointCutTransaction;

    /** Goes on from what was {@linkplain #save saved}, which is empty at first. */
    public InputSequencer(StageGraph layout, byte[] saved, Listener listener) {
        this.plan = layout.plan();
        this.entrance = new EntryStage(layout);
        this.listener = listener;
        if (saved.length > 0) {
            restore(new ByteReader(saved));
        }
        this.readers = new ReaderThreads(places, listener);
    }

    /** The topics of a pipeline's sources, and that of its gateway. */
    public static List<SourceConnector> topics(Plan plan) {
        Pipeline pipeline = plan.pipeline();
        List<SourceConnector> topics = new ArrayList<>();
        pipeline.gateway().ifPresent(topic -> topics.add(new GatewayConnector(topic)));
        for (SourceSettings source : pipeline.sources()) {
            if (source.live().orElse(null) instanceof LiveSource.Kafka kafka) {
                topics.add(new KafkaConnector(kafka, source, pipeline.zone(), false)
                        .feedingWindows(
                                SourceLineage.leastLateness(plan, source.spec().name())));
            }
        }
        return topics;
    }

    /** Starts on the files, after which the input ends. */
    public void read(List<SourceFile> files) {
        if (!inTransaction.isEmpty()) {
            // No commit could be cut, since the transaction's end would never be read.
            throw new FreshetException(
                    Fault.USAGE,
                    "the job stopped within a transaction of the gateway's; let it follow Kafka until that is loaded,"
                            + " and then give it the files");
        }
        readers.read(files);
    }

    /** Starts to follow sources that never end, and gives clock ticks to steps that time paces. */
    public void follow(List<SourceConnector> connectors) {
        connectors.forEach(readers::follow);
        if (plan.needsClockTicks()) {
            readers.tick();
        }
    }

    /** A commit needs a checkpoint between two transactions, so after one that missed, the next is waited for. */
    public boolean hasWork() {
        return !readers.isEmpty()
                && bytesSinceCheckpoint < MOST_BYTES_PER_CHECKPOINT
                && !(checkpointCutTransaction && inTransaction.isEmpty());
    }

    /** Does one piece of the work, if it {@link #hasWork}. */
    public void step(ParcelTransport post) {
        ReaderEvent arrival = hasWork() ? readers.poll() : null;
        if (arrival instanceof ReaderEvent.Changed changed) {
            boolean wasOpen = inTransaction.contains(changed.sender());
            move(changed.sender(), changed.place());
            if (wasOpen || !changed.changes().isEmpty()) {
                send(changed.changes().isEmpty() ? noChanges() : changed.changes(), false, post);
            }
        } else if (arrival instanceof ReaderEvent.FileEnded file) {
            listener.fileEnded(file.outcome(), position);
        } else if (arrival instanceof ReaderEvent.InputEnded) {
            send(noChanges(), true, post);
        } else if (arrival instanceof ReaderEvent.Tick) {
            send(List.of(), false, post);
        } else if (arrival instanceof ReaderEvent.Failed failed) {
            throw failed.cause();
        }
    }

    public ReadProgress progress() {
        return new ReadProgress(position, Times.truncatedMicros(Instant.now()), readers.polledThroughMicros());
    }

    /** Its part of a checkpoint. */
    public byte[] save() {
        bytesSinceCheckpoint = 0;
        checkpointCutTransaction = !inTransaction.isEmpty();
        listener.wake();
        ByteWriter out =
                StateHeader.write(plan, position).writeLong(stagedMicros).writeUnsigned(places.size());
        places.forEach((sender, place) ->
                out.writeString(sender).writeString(place.cursor()).writeUnsigned(place.fragments()));
        return out.toByteArray();
    }

    @Override
    public void close() {
        readers.close();
    }

    private void restore(ByteReader in) {
        position = StateHeader.read(plan, in);
        stagedMicros = in.readLong();
        for (int left = in.readCount(in.remaining(), "senders"); left > 0; left--) {
            move(in.readString(), new SenderOffset(in.readString(), in.readUnsigned()));
        }
        in.expectEnd();
    }

    private void move(String sender, SenderOffset place) {
        places.put(sender, place);
        if (place.fragments() > 0) {
            inTransaction.add(sender);
        } else {
            inTransaction.remove(sender);
        }
    }

    private void send(List<Changes> changes, boolean last, ParcelTransport post) {
        // The time rises even while the clock is behind it, since a dimension takes changes of one time for one
        // version.
        stagedMicros = Math.max(stagedMicros + 1, Times.truncatedMicros(Instant.now()));
        bytesSinceCheckpoint += POSITION_BYTES;
        for (Changes some : changes) {
            bytesSinceCheckpoint += some.rows().retainedBytes()
                    + some.unreadable().stream()
                            .mapToLong(row -> row.text().length())
                            .sum();
        }
        entrance.admit(new LogEntry(++position, stagedMicros, inTransaction.isEmpty(), changes), last, post);
    }

    /** Unlike a clock tick, it does not tell steps that time has passed. */
    private List<Changes> noChanges() {
        SourceSpec any = plan.sources().get(0);
        return List.of(new ChangesBuilder(any.name(), "", any.schema()).build());
    }
}
