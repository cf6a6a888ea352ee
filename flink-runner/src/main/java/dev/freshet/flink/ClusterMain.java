package dev.freshet.flink;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** What {@code flink run freshet-flink.jar PIPELINE [SOURCE=FILE…] [--as-new] [--warehouse JDBC_URL]} runs. */
public final class ClusterMain {
    private static final String USAGE =
            "write: flink run [OPTIONS] freshet-flink.jar PIPELINE [SOURCE=FILE...] [--as-new] [--warehouse JDBC_URL]";

    /** Each costs a new connection to the JobManager. */
    private static final Duration GLANCE = Duration.ofSeconds(1);

    private ClusterMain() {}

    /** It may run inside a JobManager, which an exit would end; so a failure is thrown, with its one line. */
    public static void main(String[] arguments) {
        try {
            submit(new ArrayDeque<>(List.of(arguments)));
        } catch (Exception e) {
            FreshetException failure = FlinkFailures.explain(e);
            throw new FreshetException(failure.fault(), failure.getMessage());
        }
    }

    private static void submit(Deque<String> arguments) throws Exception {
        ReadableConfig cluster =
                StreamExecutionEnvironment.getExecutionEnvironment().getConfiguration();
        String checkpoints = cluster.getOptional(CheckpointingOptions.CHECKPOINTS_DIRECTORY)
                .orElseThrow(
                        () -> new FreshetException(
                                Fault.USAGE,
                                "a checkpoint is the commit, so it must be kept; set execution.checkpointing.dir to a place that all machines reach"));
        JobSpec spec = read(arguments, cluster);
        spec.check();
        StreamExecutionEnvironment flink =
                StreamExecutionEnvironment.getExecutionEnvironment(PipelineJob.settings(cluster, spec));
        JobClient job = flink.executeAsync(PipelineJob.build(flink, spec));
        if (spec.ends()) {
            JobWatcher watcher = new JobWatcher(System.out, System.err);
            JobReport.Ending ending = watcher.await(job, spec, GLANCE);
            String folder = cluster.getOptional(CheckpointingOptions.SAVEPOINT_DIRECTORY)
                    .orElse(checkpoints);
            String savepoint = job.stopWithSavepoint(false, folder, SavepointFormatType.NATIVE)
                    .get();
            System.out.println("the next run goes on with: --fromSavepoint " + savepoint);
            watcher.conclude(ending);
        }
    }

    private static JobSpec read(Deque<String> arguments, ReadableConfig cluster) {
        Path file = null;
        String url = null;
        boolean asNew = arguments.remove("--as-new");
        List<JobSpec.InputFile> inputs = new ArrayList<>();
        for (String argument = arguments.poll(); argument != null; argument = arguments.poll()) {
            int equals = argument.indexOf('=');
            if (argument.equals("--warehouse") && !arguments.isEmpty()) {
                url = arguments.poll();
            } else if (argument.startsWith("-") || (file != null && equals < 1)) {
                throw new FreshetException(Fault.USAGE, USAGE);
            } else if (file == null) {
                file = Path.of(argument).toAbsolutePath();
            } else {
                String path =
                        Path.of(argument.substring(equals + 1)).toAbsolutePath().toString();
                inputs.add(new JobSpec.InputFile(argument.substring(0, equals), path, null, asNew));
            }
        }
        if (file == null) {
            throw new FreshetException(Fault.USAGE, USAGE);
        }
        int shards = cluster.getOptional(PipelineOptions.MAX_PARALLELISM)
                .filter(most -> most > 0)
                .orElse(JobSpec.DEFAULT_SHARDS);
        JobSpec spec = JobSpec.of(file, System.getenv(), inputs, shards, cluster.get(CoreOptions.DEFAULT_PARALLELISM));
        WarehouseDestination.AsWritten destination = new WarehouseDestination.AsWritten(url);
        destination.requireServer(spec.layout().plan().pipeline());
        return spec.to(destination);
    }
}
