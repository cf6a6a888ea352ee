package dev.freshet.adsa.node;

import dev.freshet.adsa.change.PlanRecord;
import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.engine.change.safety.PlanChange;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.net.Secret;
import dev.freshet.transport.http.HttpReply;
import dev.freshet.transport.http.HttpRoute;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Lets the owner of a data folder move its running service to an edited pipeline. */
public final class ChangeRoute {
    public static final String PATH = "/plan";

    private static final int MOST_BYTES = 1 << 20;

    private final CompletableFuture<Deployment> successor = new CompletableFuture<>();
    private final Deployment running;
    private final StagingArea service;
    private final Map<String, String> environment;
    private final Consumer<Deployment> vetting;

    /** {@code vetting} throws if a service could not start under a deployment. */
    public ChangeRoute(
            Deployment running, StagingArea service, Map<String, String> environment, Consumer<Deployment> vetting) {
        this.running = running;
        this.service = service;
        this.environment = environment;
        this.vetting = vetting;
    }

    public HttpRoute route() {
        return HttpRoute.post(PATH, MOST_BYTES, request -> {
            change(request.json(ChangeRequest.class));
            return HttpReply.json("applied");
        });
    }

    /** Completes once the change is logged. The service must then make way for one under this deployment. */
    public CompletableFuture<Deployment> successor() {
        return successor;
    }

    private void change(ChangeRequest request) throws InterruptedException {
        Pipeline pipeline = Pipeline.read(Path.of(request.pipeline()), environment);
        Deployment edited = running.under(new PlanRecord(running.folder().path()).planOf(pipeline));
        vetting.accept(edited);
        if (!place(edited).equals(place(running))) {
            throw new FreshetException(
                    Fault.USAGE, "a running service cannot move to another warehouse; stop it first");
        }
        PlanChange change = request.workOut(edited);
        request.excuseLosses(change, edited);
        service.staging().maintenance().change(request.order(change, edited));
        successor.complete(edited);
    }

    private static String place(Deployment deployment) {
        return deployment
                .remoteServices()
                .map(URI::toString)
                .or(() -> Optional.ofNullable(deployment.warehouse().url()).map(Secret::reveal))
                .orElse("");
    }
}
