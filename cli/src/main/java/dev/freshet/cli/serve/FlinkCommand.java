package dev.freshet.cli.serve;

import dev.freshet.adsa.change.PlanRecord;
import dev.freshet.adsa.deploy.DataFolder;
import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.deploy.HostedServices;
import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.StopSignal;
import dev.freshet.cli.console.Terminal;
import dev.freshet.cli.load.ResendOptions;
import dev.freshet.cli.options.FileArguments;
import dev.freshet.cli.options.PipelineOptions;
import dev.freshet.connectors.file.FileSender;
import dev.freshet.connectors.file.SourceFile;
import dev.freshet.pipeline.sections.FlinkFit;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Resources;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.records.net.Addresses;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "flink",
        description =
                "Runs the pipeline on an embedded Apache Flink. With files it ends as load does; with none it follows Kafka.")
public final class FlinkCommand implements Callable<Integer> {
    private static final int MOST_BY_DEFAULT = 8;
    private static final long SMALL_INPUT_BYTES = 16 << 20;

    /** Ctrl-C reaches both processes, and Flink's may end of it first. */
    private static final Duration SIGNAL_DELAY = Duration.ofMillis(200);

    private final Terminal terminal;
    private final StopSignal stop;

    @Mixin
    private PipelineOptions options;

    @Parameters(index = "1..*", arity = "0..*", paramLabel = "SOURCE=FILE", description = "Files to load, in order.")
    private List<String> arguments = new ArrayList<>();

    @Option(
            names = "--parallelism",
            paramLabel = "N",
            description = "How many tasks run each step. It may change from run to run. Default: the cores, up to 8.")
    private int parallelism = Math.min(MOST_BY_DEFAULT, Runtime.getRuntime().availableProcessors());

    @Mixin
    private ResendOptions resend;

    public FlinkCommand(Terminal terminal, StopSignal stop) {
        this.terminal = terminal;
        this.stop = stop;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Deployment deployment = options.read(terminal);
        List<SourceFile> files = FileArguments.files(arguments, deployment.pipeline());
        FlinkFit.require(deployment.pipeline(), files.isEmpty());
        FileSender.check(files);
        DataFolder folder = deployment.folder();
        if (new PlanRecord(folder.path()).exists()) {
            throw new FreshetException(
                    Fault.USAGE,
                    folder.path()
                            + " holds the state of \"freshet load\" or \"run\", which Flink cannot go on from; choose another --data-dir");
        }
        String classPath = FlinkProcess.classPath(terminal.environment());
        try (Resources resources = new Resources()) {
            resources.add(folder.hold(DataFolder.Role.FLINK));
            Path scratch = folder.emptyScratch("flink");
            resources.add(() -> DurableFiles.deleteTree(scratch));
            // Flink starts while the warehouse is being opened.
            FlinkProcess flink = resources.add(
                    new FlinkProcess(classPath, jobArguments(deployment, files), scratch, areSmall(files), terminal));
            flink.tell(
                    deployment.remoteServices().isPresent()
                            ? " " + folder.tokenFile(DataFolder.Role.SERVICES).toAbsolutePath()
                            : hostServices(deployment, resources));
            if (files.isEmpty()) {
                stop.await(() -> {}, flink.ended());
                if (stop.isRequestedWithin(SIGNAL_DELAY)) {
                    flink.close();
                    terminal.say("stopped: the next start goes on from the last checkpoint");
                    return ExitCode.DONE;
                }
            }
            return flink.awaitExitCode();
        }
    }

    private static boolean areSmall(List<SourceFile> files) {
        return !files.isEmpty()
                && files.stream()
                                .mapToLong(file -> file.path().toFile().length())
                                .sum()
                        < SMALL_INPUT_BYTES;
    }

    private List<String> jobArguments(Deployment deployment, List<SourceFile> files) {
        List<String> all = new ArrayList<>(List.of(
                deployment.pipeline().file().toString(),
                deployment.folder().flinkState().toString(),
                Integer.toString(parallelism),
                deployment.folder().sentRows().toString(),
                Boolean.toString(resend.isAsNew())));
        files.forEach(file -> all.addAll(List.of(file.sourceName(), file.path().toString())));
        return all;
    }

    /** Returns their address, and then their token unless it is the pipeline's. */
    private String hostServices(Deployment deployment, Resources resources) {
        HostedServices services = HostedServices.forThisProcess(deployment, Addresses.loopback(0), resources);
        terminal.say("warehouse: " + services.warehouse());
        return services.address()
                + deployment
                        .folder()
                        .confided(DataFolder.Role.SERVICES)
                        .map(token -> " " + token.reveal())
                        .orElse("");
    }
}
