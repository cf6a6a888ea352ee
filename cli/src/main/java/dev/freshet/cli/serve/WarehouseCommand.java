package dev.freshet.cli.serve;

import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.deploy.HostedServices;
import dev.freshet.adsa.deploy.ListenPolicy;
import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.StopSignal;
import dev.freshet.cli.console.Terminal;
import dev.freshet.cli.options.ExposureOption;
import dev.freshet.cli.options.PipelineOptions;
import dev.freshet.records.Resources;
import java.net.InetSocketAddress;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "warehouse", description = "Runs the table services alone, beside the database.")
public final class WarehouseCommand implements Callable<Integer> {

    private final Terminal terminal;
    private final StopSignal stop;

    @Mixin
    private PipelineOptions pipeline;

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "Default: the pipeline's warehouse.services, else " + ListenPolicy.DEFAULT_SERVICES + ".")
    private @Nullable String listen;

    @Mixin
    private ExposureOption exposure;

    public WarehouseCommand(Terminal terminal, StopSignal stop) {
        this.terminal = terminal;
        this.stop = stop;
    }

    @Override
    public Integer call() {
        Deployment deployment = pipeline.read(terminal);
        String address = listen != null
                ? listen
                : deployment
                        .pipeline()
                        .warehouse()
                        .services()
                        .map(url -> url.getHost() + ":" + url.getPort())
                        .orElse(ListenPolicy.DEFAULT_SERVICES);
        try (Resources resources = new Resources()) {
            InetSocketAddress allowed = exposure.policy().allowed(address, deployment);
            HostedServices services = exposure.policy().insecure()
                    ? HostedServices.forAnyone(deployment, allowed, resources)
                    : HostedServices.forThisProcess(deployment, allowed, resources);
            terminal.say("warehouse: " + services.warehouse());
            stop.await(() -> terminal.result("ready: table services at " + services.address()));
        }
        return ExitCode.DONE;
    }
}
