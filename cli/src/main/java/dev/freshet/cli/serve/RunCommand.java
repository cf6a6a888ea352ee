package dev.freshet.cli.serve;

import dev.freshet.adsa.FreshetServer;
import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.deploy.ListenPolicy;
import dev.freshet.adsa.node.KafkaGateway;
import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.StopSignal;
import dev.freshet.cli.console.Terminal;
import dev.freshet.cli.options.ExposureOption;
import dev.freshet.cli.options.PipelineOptions;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Resources;
import dev.freshet.records.net.Addresses;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Runs the service until it is stopped. Prints a line that starts with \"ready\".")
public final class RunCommand implements Callable<Integer> {

    private final Terminal terminal;
    private final StopSignal stop;

    @Mixin
    private PipelineOptions pipeline;

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "Where senders connect. Default: ${DEFAULT-VALUE}.")
    private String listen = ListenPolicy.DEFAULT_SENDERS;

    @Option(
            names = "--services",
            paramLabel = "HOST:PORT",
            description = "Where the table services listen. Default: " + ListenPolicy.DEFAULT_SERVICES
                    + " if a table is open, else any free port.")
    private @Nullable String services;

    @Option(
            names = "--http",
            paramLabel = "HOST:PORT",
            description = "Serves /, /health and /metrics there. Default: off.")
    private @Nullable String http;

    @Option(names = "--follow", description = "Also follows the live sources, as \"freshet agent\" would.")
    private boolean follow;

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
            if (http != null || services != null || follow) {
                throw new FreshetException(
                        Fault.USAGE, "a gateway serves only senders; leave out --http, --services and --follow");
            }
            serveAsGateway(pipeline.read(terminal));
            return ExitCode.DONE;
        }
        try (FreshetServer server = pipeline.server(terminal)
                .listen(listen)
                .services(services)
                .http(http)
                .insecure(exposure.policy().insecure())
                .follow(follow)
                .notices(terminal::say)
                .onApplied((changed, file) -> terminal.result("applied " + file + ": " + addresses(changed)))
                .start()) {
            server.onFailure(stop::fail);
            terminal.say("warehouse: " + server.warehouse().orElse("not reached yet"));
            stop.await(() -> terminal.result("ready: " + addresses(server)));
            terminal.say(
                    server.stop()
                            ? "stopped: all that was staged is loaded"
                            : "stopped: the next start loads what is left in the log");
        }
        return ExitCode.DONE;
    }

    private void serveAsGateway(Deployment deployment) throws IOException {
        try (Resources resources = new Resources()) {
            InetSocketAddress address = KafkaGateway.start(
                    deployment, exposure.policy().allowedForSenders(listen, deployment), stop::fail, resources);
            stop.await(() -> terminal.result("ready: senders at " + Addresses.format(address) + ", blocks to topic "
                    + deployment.pipeline().gateway().orElseThrow().topic()));
        }
        terminal.say("stopped: all that was staged is in Kafka");
    }

    private static String addresses(FreshetServer server) {
        return "senders at " + Addresses.format(server.address())
                + server.servicesAddress()
                        .map(address -> ", table services at " + address)
                        .orElse("")
                + server.httpAddress().map(address -> ", status at " + address).orElse("")
                + server.following().map(sources -> ", following " + sources).orElse("");
    }
}
