package dev.freshet.flink;

import static java.util.Objects.requireNonNull;

import dev.freshet.flink.stage.ExitStage;
import dev.freshet.flink.stage.StageGraph;
import dev.freshet.records.Resources;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.checkpoint.SavepointType;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.OperatorStateCheckpointOutputStream;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StatePartitionStreamProvider;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * The one task that writes to the warehouse. A checkpoint holds the parts of all commits that may not have been made,
 * and its completion releases them, so after any failure each is made once.
 */
final class CommitterOperator extends AbstractStreamOperator<Tuple3<Integer, Integer, byte[]>>
        implements OneInputStreamOperator<Tuple3<Integer, Integer, byte[]>, Tuple3<Integer, Integer, byte[]>> {
    private record Running(
            ExitStage exit,
            JobLoader loading,
            JobReporter reporter,
            NavigableMap<Long, Long> cuts,
            Resources resources) {}

    private final JobSpec spec;
    private transient @Nullable Running running;
    private transient boolean stopping;

    CommitterOperator(JobSpec spec) {
        this.spec = spec;
    }

    @Override
    public void initializeState(StateInitializationContext context) {
        StageGraph layout = spec.layout();
        JobReporter reporter = new JobReporter();
        getRuntimeContext().addAccumulator(JobReport.NAME, reporter);
        Environment task = getContainingTask().getEnvironment();
        Path scratch = task.getIOManager().getSpillingDirectories()[0].toPath();
        FlinkFailures.guard(() -> {
            Iterator<StatePartitionStreamProvider> streams =
                    context.getRawOperatorStateInputs().iterator();
            DataInput saved = streams.hasNext()
                    ? new DataInputStream(new BufferedInputStream(streams.next().getStream()))
                    : null;
            Resources resources = new Resources();
            try {
                JobLoader loading =
                        new JobLoader(spec, layout.plan(), saved, scratch, reporter, task::failExternally, resources);
                running = new Running(new ExitStage(layout), loading, reporter, new TreeMap<>(), resources);
            } finally {
                if (running == null) {
                    resources.close();
                }
            }
        });
    }

    @Override
    public void processElement(StreamRecord<Tuple3<Integer, Integer, byte[]>> mail) {
        Running now = requireNonNull(running);
        if (mail.getValue().f1 == ReaderNotices.KEY) {
            ReaderNotices heard = ReaderNotices.decode(mail.getValue().f2);
            if (heard instanceof ReaderNotices.Progress progress) {
                now.loading().read(progress.read());
            } else {
                now.reporter().hear(heard);
            }
        } else {
            FlinkFailures.guard(() -> now.exit().take(mail.getValue().f2).ifPresent(now.loading()::add));
        }
    }

    @Override
    public OperatorSnapshotFutures snapshotState(
            long checkpoint, long time, CheckpointOptions options, CheckpointStreamFactory streams) throws Exception {
        stopping = options.getCheckpointType() instanceof SavepointType savepoint && savepoint.isSynchronous();
        return super.snapshotState(checkpoint, time, options, streams);
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        Running now = requireNonNull(running);
        now.exit().requireAtRest();
        OperatorStateCheckpointOutputStream stream = context.getRawOperatorStateOutput();
        stream.startNewPartition();
        FlinkFailures.guard(() -> {
            // One commit runs while the next gathers. Waiting for any before that is what holds the reader back.
            now.loading().awaitCommits(1);
            DataOutputStream out = new DataOutputStream(new BufferedOutputStream(stream));
            now.cuts().put(context.getCheckpointId(), now.loading().save(out));
            out.flush();
        });
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) throws Exception {
        super.notifyCheckpointComplete(checkpoint);
        Running now = requireNonNull(running);
        NavigableMap<Long, Long> completed = now.cuts().headMap(checkpoint, true);
        if (!completed.isEmpty()) {
            now.loading().release(completed.lastEntry().getValue());
            completed.clear();
        }
        if (stopping) {
            FlinkFailures.guard(() -> now.loading().awaitCommits(0));
        }
    }

    @Override
    public void close() throws Exception {
        if (running != null) {
            running.resources().close();
        }
        super.close();
    }
}
