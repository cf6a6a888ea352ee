package dev.freshet.cli.options;

import dev.freshet.adsa.FreshetServer;
import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.cli.console.Terminal;
import java.nio.file.Path;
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
        return Deployment.read(file, terminal.environment(), dataFolder, warehouseUrl);
    }

    public FreshetServer.Builder server(Terminal terminal) {
        return FreshetServer.builder(file)
                .variables(terminal.environment())
                .dataFolder(dataFolder)
                .warehouse(warehouseUrl);
    }
}
