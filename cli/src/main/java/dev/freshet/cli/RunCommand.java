package dev.freshet.cli;

import dev.freshet.adsa.ingest.IngestSecurity;
import dev.freshet.records.Resources;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.spec.TableSpec;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Runs the service until it is stopped. Prints a line that starts with \"ready\".")
final class RunCommand implements Callable<Integer> {
    static final String DEFAULT_ADDRESS = "127.0.0.1:7420";

    private final Terminal terminal;
    private final StopSignal stop;

    @Mixin
    private PipelineOptions pipeline;

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "Where senders connect. Default: ${DEFAULT-VALUE}.")
    private String listen = DEFAULT_ADDRESS;

    @Option(
            names = "--services",
            paramLabel = "HOST:PORT",
            description = "Where the table services listen. Default: " + WarehouseCommand.DEFAULT_ADDRESS
                    + " if a table is open, else any free port.")
    private @Nullable String services;

    @Option(
            names = "--http",
            paramLabel = "HOST:PORT",
            description = "Serves /, /health and /metrics there. Default: off.")
    private @Nullable String http;

    @Mixin
    private Exposure exposure;

    RunCommand(Terminal terminal, StopSignal stop) {
        this.terminal = terminal;
        this.stop = stop;
    }

    @Override
    public Integer call() throws InterruptedException {
        Deployment deployment = pipeline.read(terminal);
        IngestSecurity security = deployment.ingestSecurity();
        InetSocketAddress senders = exposure.allowed(
                listen, security.tls() != null, !security.tokens().isEmpty());
        Optional<InetSocketAddress> statusAddress =
                Optional.ofNullable(http).map(address -> exposure.allowed(address, deployment));
        try (Service service =
                        Service.start(deployment, senders, exposure.allowed(servicesAddress(deployment), deployment));
                Resources extras = new Resources()) {
            ServiceApi api = ServiceApi.start(deployment, service, extras);
            extras.add(new RunningServices(terminal.environment()).list(deployment.folder()));
            String status = statusAddress
                    .map(address -> ", status at " + api.serve(address))
                    .orElse("");
            service.staging().onFailure(stop::fail);
            terminal.say("warehouse: " + service.warehouse());
            stop.await(() -> terminal.result(
                    "ready: senders at " + Addresses.format(service.staging().address()) + ", table services at "
                            + service.servicesAddress() + status));
            terminal.say(
                    service.drain()
                            ? "stopped: all that was staged is loaded"
                            : "stopped: the next start loads what is left in the log");
        }
        return ExitCode.DONE;
    }

    private String servicesAddress(Deployment deployment) {
        boolean anyOpen = deployment.plan().tableSpecs().stream().anyMatch(TableSpec::open);
        return services != null ? services : anyOpen ? WarehouseCommand.DEFAULT_ADDRESS : "0";
    }
}
