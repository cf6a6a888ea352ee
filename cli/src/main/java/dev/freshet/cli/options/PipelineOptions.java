package dev.freshet.cli.options;

import dev.freshet.adsa.change.PlanRecord;
import dev.freshet.adsa.deploy.DataFolder;
import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.cli.console.Terminal;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.records.net.Secret;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What every command that takes a pipeline takes. */
public final class PipelineOptions {
    @Parameters(index = "0", paramLabel = "PIPELINE", description = "The pipeline file.")
    private Path file;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description =
                    "Holds the log, the state and the embedded warehouse. Default: .freshet/NAME beside the pipeline.")
    private @Nullable Path dataFolder;

    @Option(names = "--warehouse", paramLabel = "JDBC_URL", description = "The warehouse, in place of the pipeline's.")
    private @Nullable String warehouseUrl;

    public Deployment read(Terminal terminal) {
        Pipeline pipeline = Pipeline.read(file, terminal.environment());
        Path folder = dataFolder != null ? dataFolder : Deployment.defaultFolder(pipeline);
        return new Deployment(
                new PlanRecord(folder).planOf(pipeline),
                new DataFolder(folder),
                Optional.ofNullable(warehouseUrl).map(Secret::new));
    }
}
