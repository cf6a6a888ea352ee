package dev.freshet.flink;

import java.util.List;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/** The reader, as Flink wants a source. Its one split is the reader's saved state, so the enumerator has no work. */
record InputSource(JobSpec spec)
        implements Source<Tuple3<Integer, Integer, byte[]>, InputSource.Saved, InputSource.Saved> {
    record Saved(byte[] bytes) implements SourceSplit {
        static final Saved NOTHING = new Saved(new byte[0]);

        @Override
        public String splitId() {
            return "input";
        }
    }

    /** Flink drops the state of a job that ends by itself, so even one that reads files is stopped from outside. */
    @Override
    public Boundedness getBoundedness() {
        return Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SourceReader<Tuple3<Integer, Integer, byte[]>, Saved> createReader(SourceReaderContext context) {
        return new InputReader(spec);
    }

    @Override
    public SplitEnumerator<Saved, Saved> createEnumerator(SplitEnumeratorContext<Saved> context) {
        return new Idle();
    }

    @Override
    public SplitEnumerator<Saved, Saved> restoreEnumerator(SplitEnumeratorContext<Saved> context, Saved nothing) {
        return new Idle();
    }

    @Override
    public SimpleVersionedSerializer<Saved> getSplitSerializer() {
        return new AsItIs();
    }

    @Override
    public SimpleVersionedSerializer<Saved> getEnumeratorCheckpointSerializer() {
        return new AsItIs();
    }

    private record AsItIs() implements SimpleVersionedSerializer<Saved> {
        /** The bytes have a version of their own. */
        @Override
        public int getVersion() {
            return 1;
        }

        @Override
        public byte[] serialize(Saved saved) {
            return saved.bytes();
        }

        @Override
        public Saved deserialize(int version, byte[] bytes) {
            return new Saved(bytes);
        }
    }

    private record Idle() implements SplitEnumerator<Saved, Saved> {
        @Override
        public void start() {}

        @Override
        public void handleSplitRequest(int task, @Nullable String host) {}

        @Override
        public void addSplitsBack(List<Saved> splits, int task) {}

        @Override
        public void addReader(int task) {}

        @Override
        public Saved snapshotState(long checkpoint) {
            return Saved.NOTHING;
        }

        @Override
        public void close() {}
    }
}
