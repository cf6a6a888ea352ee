package dev.freshet.cli.options;

import dev.freshet.adsa.deploy.DataFolder;
import dev.freshet.adsa.deploy.RunningServices;
import dev.freshet.adsa.deploy.ServiceClient;
import dev.freshet.cli.console.Terminal;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.pipeline.sections.SecuritySettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.net.Secret;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a command that needs no pipeline file is told which running service is meant. */
public final class ServiceOptions {
    public static final String PIPELINE =
            "The service's pipeline file. Default: the one service that runs here, or else under this user.";

    @Option(names = "--data-dir", paramLabel = "DIR", description = "The service's data folder.")
    private @Nullable Path dataFolder;

    @Option(
            names = "--http",
            paramLabel = "ADDRESS",
            description = "The service's --http address, as HOST:PORT or a URL. Its token is read from FRESHET_TOKEN.")
    private @Nullable String http;

    public ServiceClient find(Terminal terminal, @Nullable Path pipelineFile) {
        Optional<Pipeline> pipeline =
                Optional.ofNullable(pipelineFile).map(file -> Pipeline.read(file, terminal.environment()));
        if (http != null) {
            return at(http, pipeline.map(Pipeline::security), terminal);
        }
        DataFolder folder;
        if (dataFolder != null) {
            folder = new DataFolder(dataFolder);
        } else if (pipelineFile != null) {
            folder = new DataFolder(pipelineFile
                    .resolveSibling(".freshet")
                    .resolve(pipeline.orElseThrow().name()));
        } else {
            folder = theOnly(new RunningServices(terminal.environment()).near(Path.of("")));
        }
        return ServiceClient.on(folder)
                .orElseThrow(() -> new FreshetException(
                        Fault.ENVIRONMENT,
                        "no service runs on " + folder.path()
                                + "; start it with \"freshet run\", or pass its --data-dir"));
    }

    private static ServiceClient at(String address, Optional<SecuritySettings> security, Terminal terminal) {
        boolean tls = address.startsWith("https://")
                || (!address.startsWith("http://")
                        && security.flatMap(SecuritySettings::clientTls).isPresent());
        String hostAndPort = Addresses.format(Addresses.parse(address.replaceAll("^https?://|/$", "")));
        URI uri;
        try {
            uri = URI.create((tls ? "https://" : "http://") + hostAndPort);
        } catch (IllegalArgumentException e) {
            throw new FreshetException(Fault.USAGE, "--http takes HOST:PORT, or a URL with no path", e);
        }
        return new ServiceClient(
                uri,
                security.flatMap(SecuritySettings::clientTls),
                Optional.ofNullable(terminal.environment().get("FRESHET_TOKEN"))
                        .map(Secret::new)
                        .or(() -> security.flatMap(SecuritySettings::token)));
    }

    private static DataFolder theOnly(List<DataFolder> running) {
        if (running.isEmpty()) {
            throw new FreshetException(
                    Fault.ENVIRONMENT,
                    "found no running service; start one with \"freshet run\", or pass its pipeline file, --data-dir or --http");
        } else if (running.size() > 1) {
            throw new FreshetException(
                    Fault.USAGE,
                    running.stream()
                            .map(folder -> "--data-dir " + folder.path())
                            .collect(Collectors.joining(" or ", "several services are running; pass ", "")));
        }
        return running.get(0);
    }
}
