package dev.freshet.cli.serve;

import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.deploy.RunningServices;
import dev.freshet.adsa.ingest.IngestSecurity;
import dev.freshet.adsa.node.ChangeRoute;
import dev.freshet.adsa.node.KafkaGateway;
import dev.freshet.adsa.node.ReconcileRequest;
import dev.freshet.adsa.node.ServiceApi;
import dev.freshet.adsa.node.StagingArea;
import dev.freshet.adsa.restore.FirstAdoption;
import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.StopSignal;
import dev.freshet.cli.console.Terminal;
import dev.freshet.cli.options.ExposureOption;
import dev.freshet.cli.options.PipelineOptions;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Resources;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.spec.TableSpec;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Runs the service until it is stopped. Prints a line that starts with \"ready\".")
public final class RunCommand implements Callable<Integer> {
    public static final String DEFAULT_ADDRESS = "127.0.0.1:7420";

    private record Addressed(
            InetSocketAddress senders, Optional<InetSocketAddress> status, InetSocketAddress services) {}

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

    @Option(names = "--gateway", description = "Only passes senders' blocks on to Kafka, for a Flink job to read.")
    private boolean gateway;

    @Mixin
    private ExposureOption exposure;

    public RunCommand(Terminal terminal, StopSignal stop) {
        this.terminal = terminal;
        this.stop = stop;
    }

    @Override
    public Integer call() throws InterruptedException, IOException {
        if (gateway) {
            if (http != null || services != null) {
                throw new FreshetException(
                        Fault.USAGE, "a gateway serves only senders; leave out --http and --services");
            }
            serveAsGateway(pipeline.read(terminal));
            return ExitCode.DONE;
        }
        Optional<Deployment> next = Optional.of(pipeline.read(terminal));
        FirstAdoption.copyKeylessTables(next.get(), terminal::say);
        for (boolean first = true; next.isPresent(); first = false) {
            next = serve(next.get(), first);
        }
        return ExitCode.DONE;
    }

    private void serveAsGateway(Deployment deployment) throws IOException {
        try (Resources resources = new Resources()) {
            InetSocketAddress address = KafkaGateway.start(deployment, senders(deployment), stop::fail, resources);
            stop.await(() -> terminal.result("ready: senders at " + Addresses.format(address) + ", blocks to topic "
                    + deployment.pipeline().gateway().orElseThrow().topic()));
        }
        terminal.say("stopped: all that was staged is in Kafka");
    }

    /** Serves until it is stopped, or until the plan is changed. It then returns the deployment to go on with. */
    private Optional<Deployment> serve(Deployment deployment, boolean first) throws InterruptedException {
        Addressed at = addresses(deployment);
        try (StagingArea service = StagingArea.start(deployment, at.senders(), at.services());
                Resources extras = new Resources()) {
            ChangeRoute changes = new ChangeRoute(deployment, service, terminal.environment(), this::addresses);
            ServiceApi api = ServiceApi.start(
                    deployment, service, List.of(changes.route(), ReconcileRequest.route(deployment, service)), extras);
            extras.add(new RunningServices(terminal.environment()).list(deployment.folder()));
            Optional<URI> status = at.status().map(api::serve);
            // A port that the system has picked must stay, or senders would not find the next plan.
            listen = Addresses.format(service.staging().address());
            at.status()
                    .ifPresent(address -> http = Addresses.format(new InetSocketAddress(
                            address.getAddress(), status.orElseThrow().getPort())));
            service.staging().onFailure(stop::fail);
            if (first) {
                terminal.say("warehouse: " + service.warehouse());
            }
            String where = "senders at " + listen + ", table services at " + service.servicesAddress()
                    + status.map(address -> ", status at " + address).orElse("");
            stop.await(
                    () -> terminal.result((first
                                    ? "ready: "
                                    : "applied " + deployment.pipeline().file() + ": ")
                            + where),
                    changes.successor());
            if (changes.successor().isDone()) {
                return Optional.of(changes.successor().join());
            }
            terminal.say(
                    service.drain()
                            ? "stopped: all that was staged is loaded"
                            : "stopped: the next start loads what is left in the log");
            return Optional.empty();
        }
    }

    private InetSocketAddress senders(Deployment deployment) {
        IngestSecurity security = deployment.ingestSecurity();
        return exposure.allowed(
                listen, security.tls() != null, !security.tokens().isEmpty());
    }

    private Addressed addresses(Deployment deployment) {
        return new Addressed(
                senders(deployment),
                Optional.ofNullable(http).map(address -> exposure.allowed(address, deployment)),
                exposure.allowed(servicesAddress(deployment), deployment));
    }

    private String servicesAddress(Deployment deployment) {
        boolean anyOpen = deployment.plan().tableSpecs().stream().anyMatch(TableSpec::open);
        return services != null ? services : anyOpen ? WarehouseCommand.DEFAULT_ADDRESS : "0";
    }
}
