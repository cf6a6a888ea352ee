package dev.freshet.flink;

import static java.util.Objects.requireNonNull;

import dev.freshet.flink.stage.ParcelTransport;
import dev.freshet.flink.stage.PlanStage;
import dev.freshet.flink.stage.StageGraph;
import dev.freshet.flink.stage.StageTask;
import dev.freshet.flink.state.PageCache;
import dev.freshet.flink.state.PageStore;
import dev.freshet.flink.state.ShardState;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** Hosts one task of a stage. Each shard is one of Flink's key groups, so a rescale moves whole shards. */
final class StageOperator extends AbstractStreamOperator<Tuple3<Integer, Integer, byte[]>>
        implements OneInputStreamOperator<Tuple3<Integer, Integer, byte[]>, Tuple3<Integer, Integer, byte[]>> {
    /** The caches of all stages in all slots of a TaskManager together take a third of its heap. */
    private static final int HEAP_SHARE = 3;

    private record Running(StageTask task, PageCache cache, ParcelTransport post) {}

    private final JobSpec spec;
    private final int stageNumber;
    private transient @Nullable Running running;

    StageOperator(JobSpec spec, int stageNumber) {
        this.spec = spec;
        this.stageNumber = stageNumber;
    }

    @Override
    public void open() {
        StageGraph layout = spec.layout();
        PlanStage stage = layout.stages().get(stageNumber);
        TaskInfo info = getRuntimeContext().getTaskInfo();
        int slots = getContainingTask()
                .getEnvironment()
                .getTaskManagerInfo()
                .getConfiguration()
                .get(TaskManagerOptions.NUM_TASK_SLOTS);
        PageCache cache = new PageCache(Runtime.getRuntime().maxMemory()
                / HEAP_SHARE
                / slots
                / (layout.stages().size() - 2));
        int[] keys = ParcelRecords.keys(stage.shards());
        FlinkFailures.guard(() -> {
            requirePlannedSize(stage, info);
            StageTask task = new StageTask(
                    layout,
                    stage,
                    info.getIndexOfThisSubtask(),
                    shard -> new ShardState(
                            pageStore("directory", keys[shard]), pageStore("pages", keys[shard]), cache));
            running = new Running(
                    task, cache, ParcelRecords.through(layout, mail -> output.collect(new StreamRecord<>(mail))));
        });
    }

    @Override
    public void processElement(StreamRecord<Tuple3<Integer, Integer, byte[]>> mail) {
        Running stage = requireNonNull(running);
        FlinkFailures.guard(() -> stage.task().take(mail.getValue().f2, stage.post()));
    }

    @Override
    public void snapshotState(StateSnapshotContext context) {
        Running stage = requireNonNull(running);
        stage.task().requireAtRest();
        stage.cache().writeBack();
    }

    private PageStore pageStore(String name, int key) {
        MapState<Long, byte[]> map = getRuntimeContext()
                .getMapState(
                        new MapStateDescriptor<>(name, LongSerializer.INSTANCE, BytePrimitiveArraySerializer.INSTANCE));
        return new KeyedPageStore(map, () -> setCurrentKey(key));
    }

    /** Senders split their rows for the planned number of tasks. */
    private static void requirePlannedSize(PlanStage stage, TaskInfo info) {
        if (info.getNumberOfParallelSubtasks() != stage.tasks()
                || info.getMaxNumberOfParallelSubtasks() != stage.shards()) {
            throw new FreshetException(
                    Fault.ENVIRONMENT,
                    "step " + stage.name() + " was planned for " + stage.tasks() + " tasks, but Flink runs "
                            + info.getNumberOfParallelSubtasks()
                            + "; to rescale, stop with a savepoint and submit again");
        }
    }
}
