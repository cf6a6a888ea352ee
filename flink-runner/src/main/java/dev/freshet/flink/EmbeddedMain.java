package dev.freshet.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/**
 * The process that {@code freshet flink} starts, with Flink on its class path.
 *
 * <p>Its arguments are the pipeline file, the folder for its state, the parallelism, the folder in which files' rows are noted, whether
 * changed files are loaded as new, and then a source and a path for each file. Once the table services run, standard input gives a line with their address and token. For those that the
 * pipeline names, the address is empty and the path of the data folder's token follows. When standard input ends, so
 * does this process, which is as safe as a crash is.
 */
public final class EmbeddedMain {
    private static final int FIRST_FILE_ARGUMENT = 5;

    private EmbeddedMain() {}

    public static void main(String[] arguments) {
        JobWatcher watcher = new JobWatcher(
                new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8),
                new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
        CompletableFuture<String> services = new CompletableFuture<>();
        new Thread(() -> followParent(services), "freshet-parent").start();
        Runtime.getRuntime().halt(watcher.exitCodeOf(() -> run(arguments, services, watcher)));
    }

    private static int run(String[] arguments, Future<String> services, JobWatcher watcher) throws Exception {
        List<JobSpec.InputFile> inputs = new ArrayList<>();
        for (int i = FIRST_FILE_ARGUMENT; i < arguments.length; i += 2) {
            inputs.add(new JobSpec.InputFile(
                    arguments[i], arguments[i + 1], arguments[3], Boolean.parseBoolean(arguments[4])));
        }
        JobSpec spec = JobSpec.of(
                Path.of(arguments[0]), System.getenv(), inputs, JobSpec.DEFAULT_SHARDS, Integer.parseInt(arguments[2]));
        spec.check();
        // The process ends with the job, and its parent clears up after it, so the cluster is never closed.
        LocalCluster cluster =
                new LocalCluster(spec.layout(), Path.of(System.getProperty("java.io.tmpdir")), spec.ends());
        String[] hosted = services.get().split(" ", 2);
        String credential = hosted.length > 1 ? hosted[1] : null;
        JobSpec addressed = spec.to(
                hosted[0].isEmpty()
                        ? new WarehouseDestination.AsWritten(null, credential)
                        : new WarehouseDestination.Hosted(hosted[0], credential));
        return watcher.conclude(cluster.run(addressed, Path.of(arguments[1]), watcher));
    }

    private static void followParent(CompletableFuture<String> services) {
        try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                services.complete(line);
            }
        } catch (IOException e) {
            services.completeExceptionally(e);
        }
        Runtime.getRuntime().halt(JobWatcher.DONE);
    }
}
