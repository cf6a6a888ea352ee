package dev.freshet.flink;

import dev.freshet.flink.stage.PlanStage;
import dev.freshet.flink.stage.ShuffleRoute;
import dev.freshet.flink.stage.StageGraph;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/** Turns a pipeline into Flink's graph: the reader, a keyed operator for each stage, and the committer. */
final class PipelineJob {
    private static final Duration CHECKPOINT_INTERVAL = Duration.ofMillis(250);
    private static final Duration SEND_INTERVAL = Duration.ofMillis(20);

    private PipelineJob() {}

    /** The cluster's settings, with defaults that suit the job, and with what it cannot be right without. */
    static Configuration settings(ReadableConfig cluster, JobSpec spec) {
        Configuration settings = new Configuration();
        preferring(cluster, settings, CheckpointingOptions.CHECKPOINTING_INTERVAL, CHECKPOINT_INTERVAL);
        preferring(cluster, settings, ExecutionOptions.BUFFER_TIMEOUT, SEND_INTERVAL);
        preferring(cluster, settings, StateBackendOptions.STATE_BACKEND, "rocksdb");
        preferring(cluster, settings, CheckpointingOptions.INCREMENTAL_CHECKPOINTS, true);
        preferring(
                cluster,
                settings,
                CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
                ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);
        if (spec.ends()) {
            preferring(cluster, settings, RestartStrategyOptions.RESTART_STRATEGY, "none");
        }
        settings.set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.STREAMING);
        settings.set(CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE, CheckpointingMode.EXACTLY_ONCE);
        // A barrier that overtook parcels would cut through a position.
        settings.set(CheckpointingOptions.ENABLE_UNALIGNED, false);
        settings.set(PipelineOptions.OBJECT_REUSE, true);
        // The job itself refuses state of another plan, and can say what differs.
        settings.set(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE, true);
        return settings;
    }

    /** Adds the job to the environment, and returns its name. */
    static String build(StreamExecutionEnvironment flink, JobSpec spec) {
        StageGraph layout = spec.layout();
        flink.getConfig().disableClosureCleaner();
        List<DataStream<Tuple3<Integer, Integer, byte[]>>> outputs = new ArrayList<>();
        for (PlanStage stage : layout.stages()) {
            SingleOutputStreamOperator<Tuple3<Integer, Integer, byte[]>> operator;
            if (stage.equals(layout.reader())) {
                operator = flink.fromSource(
                        new InputSource(spec), WatermarkStrategy.noWatermarks(), stage.name(), ParcelRecords.TYPE);
            } else if (stage.equals(layout.committer())) {
                operator = mailFor(stage, layout, outputs)
                        .global()
                        .transform(stage.name(), ParcelRecords.TYPE, new CommitterOperator(spec));
            } else {
                operator = mailFor(stage, layout, outputs)
                        .keyBy(mail -> mail.f1, Types.INT)
                        .transform(stage.name(), ParcelRecords.TYPE, new StageOperator(spec, stage.number()));
            }
            String uid = stage.nodes().isEmpty()
                    ? stage.name()
                    : (stage.shards() == 1 ? "whole step " : "split step ") + stage.name();
            outputs.add(operator.uid(uid).setMaxParallelism(stage.shards()).setParallelism(stage.tasks()));
        }
        outputs.get(outputs.size() - 1)
                .sinkTo(new DiscardingSink<>())
                .uid("end")
                .setParallelism(1);
        return "freshet " + layout.plan().pipeline().name();
    }

    private static DataStream<Tuple3<Integer, Integer, byte[]>> mailFor(
            PlanStage stage, StageGraph layout, List<DataStream<Tuple3<Integer, Integer, byte[]>>> outputs) {
        int number = stage.number();
        return layout.routesTo(stage).stream()
                .map(ShuffleRoute::from)
                .distinct()
                .<DataStream<Tuple3<Integer, Integer, byte[]>>>map(from -> outputs.get(from.number())
                        .filter(mail -> mail.f0 == number)
                        .name("to " + stage.name())
                        .uid("from " + from.number() + " to " + number)
                        .setMaxParallelism(from.shards())
                        .setParallelism(from.tasks()))
                .reduce(PipelineJob::union)
                .orElseThrow();
    }

    @SuppressWarnings("unchecked")
    private static <T> DataStream<T> union(DataStream<T> first, DataStream<T> second) {
        return first.union(second);
    }

    private static <T> void preferring(
            ReadableConfig cluster, Configuration settings, ConfigOption<T> option, T otherwise) {
        settings.set(option, cluster.getOptional(option).orElse(otherwise));
    }
}
