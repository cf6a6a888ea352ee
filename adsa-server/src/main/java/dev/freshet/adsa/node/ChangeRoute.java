package dev.freshet.adsa.node;

import dev.freshet.adsa.change.PlanRecord;
import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.runtime.PlanRuntime;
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
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Lets the owner of a data folder move its running service to an edited pipeline. */
public final class ChangeRoute {
    /** Hears of a change's stages, on the thread of its request. */
    public interface Listener {
        /** Throws if the server could not go on under this deployment. Nothing has been changed yet. */
        void validate(Deployment edited);

        /** The change is in the log, senders are held back, and the old plan is about to end. */
        void logged();

        void applied(Deployment edited);
    }

    public static final String PATH = "/plan";

    private static final int MOST_BYTES = 1 << 20;

    private final Lock turn = new ReentrantLock();
    private final StagingArea service;
    private final Map<String, String> environment;
    private final Listener listener;

    public ChangeRoute(StagingArea service, Map<String, String> environment, Listener listener) {
        this.service = service;
        this.environment = environment;
        this.listener = listener;
    }

    public HttpRoute route() {
        return HttpRoute.post(PATH, MOST_BYTES, request -> {
            change(request.json(ChangeRequest.class));
            return HttpReply.json("applied");
        });
    }

    /** One at a time, so that each change is worked out from the plan that it replaces. */
    private void change(ChangeRequest request) throws InterruptedException {
        if (!turn.tryLock()) {
            throw new FreshetException(
                    Fault.ENVIRONMENT, "the service is busy with a change of plan; try again when that has ended");
        }
        try {
            change(request, service.runtime(), service.deployment());
        } finally {
            turn.unlock();
        }
    }

    private void change(ChangeRequest request, PlanRuntime runtime, Deployment running) throws InterruptedException {
        Pipeline pipeline = Pipeline.read(Path.of(request.pipeline()), environment);
        Deployment edited = running.under(new PlanRecord(running.folder().path()).planOf(pipeline));
        listener.validate(edited);
        if (!place(edited).equals(place(running))) {
            throw new FreshetException(
                    Fault.USAGE, "a running service cannot move to another warehouse; stop it first");
        }
        PlanChange change = request.workOut(edited);
        request.excuseLosses(change, edited);
        runtime.maintenance().change(request.order(change, edited));
        listener.logged();
        service.switchTo(edited);
        listener.applied(edited);
    }

    private static String place(Deployment deployment) {
        return deployment
                .remoteServices()
                .map(URI::toString)
                .or(() -> Optional.ofNullable(deployment.warehouse().url()).map(Secret::reveal))
                .orElse("");
    }
}
