package dev.freshet.flink;

import dev.freshet.flink.embedded.ClosedCluster;
import dev.freshet.flink.embedded.StateFolder;
import dev.freshet.flink.stage.PlanStage;
import dev.freshet.flink.stage.StageGraph;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.HeartbeatManagerOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.RecoveryClaimMode;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** A JobManager and a TaskManager within this process, whose jobs keep their checkpoints in a folder. */
final class LocalCluster implements AutoCloseable {
    private static final String LOOPBACK = "127.0.0.1";
    private static final Duration FOR_EVER = Duration.ofDays(200);
    private static final long NETWORK_BUFFER_BYTES = 32 << 10;
    private static final long LEAST_NETWORK_BYTES = 32 << 20;

    /** What Flink needs between two tasks, and what it likes to have at each end of a route. */
    private static final long BUFFERS_PER_LINK = 3;

    private static final long BUFFERS_PER_END = 10;

    private final MiniCluster cluster;
    private final Duration heartbeat;

    /** Sized for this layout. With {@code eager}, news of a job comes often enough for somebody who waits for its end. */
    LocalCluster(StageGraph layout, Path scratch, boolean eager) throws Exception {
        heartbeat = Duration.ofMillis(eager ? 100 : 1_000);
        int slots = layout.stages().stream().mapToInt(PlanStage::tasks).max().orElseThrow();
        long buffers = layout.stages().stream()
                .flatMap(stage -> layout.routesTo(stage).stream())
                .mapToLong(route ->
                        BUFFERS_PER_LINK * route.from().tasks() * route.to().tasks()
                                + BUFFERS_PER_END
                                        * (route.from().tasks() + route.to().tasks()))
                .sum();
        MemorySize network = new MemorySize(Math.max(LEAST_NETWORK_BYTES, buffers * NETWORK_BUFFER_BYTES));
        Configuration settings = new Configuration()
                .set(CoreOptions.TMP_DIRS, scratch.toString())
                .set(WebOptions.TMP_DIR, scratch.toString())
                .set(RestOptions.BIND_ADDRESS, LOOPBACK)
                .set(RestOptions.BIND_PORT, "0")
                .set(JobManagerOptions.BIND_HOST, LOOPBACK)
                .set(TaskManagerOptions.BIND_HOST, LOOPBACK)
                .set(TaskManagerOptions.NUM_TASK_SLOTS, slots)
                .set(TaskManagerOptions.NETWORK_MEMORY_MIN, network)
                .set(TaskManagerOptions.NETWORK_MEMORY_MAX, network)
                .set(HeartbeatManagerOptions.HEARTBEAT_INTERVAL, heartbeat)
                // A process that was suspended has lost nobody.
                .set(HeartbeatManagerOptions.HEARTBEAT_TIMEOUT, FOR_EVER);
        cluster = new ClosedCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(settings)
                .setNumSlotsPerTaskManager(slots)
                .build());
        cluster.start();
    }

    /** Runs the job from the folder's last checkpoint until its files are loaded, and leaves a new one there. */
    JobReport.Ending run(JobSpec spec, Path folder, JobWatcher watcher) throws Exception {
        try (StateFolder state = new StateFolder(folder)) {
            JobClient job = submit(spec, state);
            JobReport.Ending ending = watcher.await(job, spec, heartbeat);
            job.cancel().get();
            job.getJobExecutionResult().handle((cancelled, failure) -> true).get();
            return ending;
        }
    }

    JobClient submit(JobSpec spec, StateFolder state) throws InterruptedException, ExecutionException {
        Configuration settings = PipelineJob.settings(new Configuration(), spec)
                .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, state.address())
                .set(CheckpointingOptions.CREATE_CHECKPOINT_SUB_DIR, false)
                // Outages are waited out within the job. Anything else ends the command, as it ends a service.
                .set(CheckpointingOptions.CHECKPOINTING_TIMEOUT, FOR_EVER)
                .set(RestartStrategyOptions.RESTART_STRATEGY, "none");
        state.lastCheckpoint()
                .ifPresent(checkpoint -> settings.set(StateRecoveryOptions.SAVEPOINT_PATH, checkpoint)
                        .set(StateRecoveryOptions.RESTORE_MODE, RecoveryClaimMode.CLAIM));
        StreamExecutionEnvironment flink = new StreamExecutionEnvironment(settings);
        String name = PipelineJob.build(flink, spec);
        StreamGraph graph = flink.getStreamGraph();
        graph.setJobName(name);
        return new MiniClusterJobClient(
                cluster.submitJob(graph.getJobGraph()).get().getJobID(),
                cluster,
                LocalCluster.class.getClassLoader(),
                MiniClusterJobClient.JobFinalizationBehavior.NOTHING);
    }

    @Override
    public void close() {
        cluster.closeAsync().join();
    }
}
