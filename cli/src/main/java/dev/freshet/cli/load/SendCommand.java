package dev.freshet.cli.load;

import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.deploy.WarehouseReader;
import dev.freshet.cli.console.Terminal;
import dev.freshet.cli.options.DurationConverter;
import dev.freshet.cli.options.FileArguments;
import dev.freshet.cli.options.StagingAddressOption;
import dev.freshet.connectors.file.FileSender;
import dev.freshet.connectors.file.SourceFile;
import dev.freshet.regulator.internal.Endpoint;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "send",
        description = "Sends files to a running service, and returns once they are loaded.",
        footer = StagingAddressOption.TOKEN_HELP)
public final class SendCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private FileArguments arguments;

    @Mixin
    private SnapshotOptions snapshot;

    @Mixin
    private ResendOptions resend;

    @Mixin
    private StagingAddressOption stagingArea;

    @Option(
            names = "--patience",
            paramLabel = "DURATION",
            converter = DurationConverter.class,
            description = "How long the service may be out of reach. Default: 10s.")
    private Duration patience = Duration.ofSeconds(10);

    public SendCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        Deployment deployment = arguments.deployment(terminal);
        List<SourceFile> files = snapshot.applyTo(
                arguments.files(deployment.pipeline()), deployment.pipeline().zone());
        Endpoint endpoint = stagingArea.find(deployment, terminal);
        FileTransfer transfer = new FileTransfer(terminal);
        FileSender sender = new FileSender(endpoint, patience, transfer::stalled);
        WarehouseReader warehouse = new WarehouseReader(deployment);
        return transfer.send(resend.applyTo(files, deployment, warehouse::rejects, warehouse::query), sender);
    }
}
