package dev.freshet.cli.options;

import dev.freshet.adsa.deploy.DataFolder;
import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.deploy.ListenPolicy;
import dev.freshet.cli.console.Terminal;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.net.Secret;
import dev.freshet.regulator.internal.Endpoint;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a command that sends finds the staging area. */
public final class StagingAddressOption {
    public static final String TOKEN_HELP =
            "%nA sender's token is read from FRESHET_TOKEN; without it, the pipeline's security.token serves.";

    @Option(
            names = "--to",
            paramLabel = "HOST:PORT",
            description =
                    "Default: the service that runs on the data folder, else " + ListenPolicy.DEFAULT_SENDERS + ".")
    private @Nullable String to;

    public Endpoint find(Deployment deployment, Terminal terminal) {
        Optional<Secret> token =
                Optional.ofNullable(terminal.environment().get("FRESHET_TOKEN")).map(Secret::new);
        Optional<String> local = to == null ? deployment.folder().announced(DataFolder.Role.STAGING) : Optional.empty();
        return local.isPresent()
                ? deployment.localEndpoint(Addresses.parse(local.get()), token)
                : deployment.endpoint(Addresses.parse(to == null ? ListenPolicy.DEFAULT_SENDERS : to), token);
    }
}
