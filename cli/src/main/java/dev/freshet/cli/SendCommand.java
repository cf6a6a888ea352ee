package dev.freshet.cli;

import dev.freshet.connectors.file.SourceFile;
import java.util.List;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.net.Secret;
import java.time.Duration;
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
        List<SourceFile> files = snapshot.applyTo(arguments.files(deployment.pipeline()), deployment.pipeline().zone());
        String address = to != null
                ? to
                : deployment.folder().announced(DataFolder.Role.STAGING).orElse(RunCommand.DEFAULT_ADDRESS);
        Optional<Secret> token =
                Optional.ofNullable(terminal.environment().get("FRESHET_TOKEN")).map(Secret::new);
        return new FileTransfer(terminal)
                .send(
                        files,
                        deployment.endpoint(Addresses.parse(address), token),
                        patience);
    }
}
