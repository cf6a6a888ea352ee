package dev.freshet.cli;

import dev.freshet.connectors.file.FileSender;
import dev.freshet.connectors.file.SourceFile;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.net.Secret;
import dev.freshet.regulator.internal.Endpoint;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "send",
        description = "Sends files to a running service, and returns once they are loaded.",
        footer = "%nA sender's token is read from FRESHET_TOKEN; without it, the pipeline's security.token serves.")
final class SendCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private FileArguments arguments;

    @Mixin
    private SnapshotOptions snapshot;

    @Option(
            names = "--to",
            paramLabel = "HOST:PORT",
            description = "Default: the service that runs on the data folder, else " + RunCommand.DEFAULT_ADDRESS + ".")
    private @Nullable String to;

    @Option(
            names = "--patience",
            paramLabel = "DURATION",
            converter = DurationConverter.class,
            description = "How long the service may be out of reach. Default: 10s.")
    private Duration patience = Duration.ofSeconds(10);

    SendCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        Deployment deployment = arguments.deployment(terminal);
        List<SourceFile> files = snapshot.applyTo(
                arguments.files(deployment.pipeline()), deployment.pipeline().zone());
        // A service's groups may commit seldom, and its log is there to hold a backlog.
        return new FileTransfer(terminal)
                .send(files, new FileSender(stagingArea(deployment), patience, Long.MAX_VALUE));
    }

    private Endpoint stagingArea(Deployment deployment) {
        Optional<Secret> token =
                Optional.ofNullable(terminal.environment().get("FRESHET_TOKEN")).map(Secret::new);
        Optional<String> local = to == null ? deployment.folder().announced(DataFolder.Role.STAGING) : Optional.empty();
        return local.isPresent()
                ? deployment.localEndpoint(Addresses.parse(local.get()), token)
                : deployment.endpoint(Addresses.parse(to == null ? RunCommand.DEFAULT_ADDRESS : to), token);
    }
}
