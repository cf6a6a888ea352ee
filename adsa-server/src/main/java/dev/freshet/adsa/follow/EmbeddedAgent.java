package dev.freshet.adsa.follow;

import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.connectors.agent.ConnectorAgent;
import dev.freshet.connectors.agent.SourceConnector;
import dev.freshet.records.FreshetException;
import dev.freshet.records.type.Field;
import dev.freshet.regulator.internal.Endpoint;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The agent of {@code run --follow}. It follows all live sources of one plan, and the server replaces it with the plan. */
public final class EmbeddedAgent implements ConnectorAgent.Listener, AutoCloseable {
    private final String description;
    private final ConnectorAgent agent;
    private final Consumer<String> notices;
    private final Consumer<FreshetException> onFailure;
    private final CountDownLatch underWay = new CountDownLatch(1);

    /** The plan must have a live source. */
    public EmbeddedAgent(
            Deployment deployment,
            Supplier<Endpoint> stagingArea,
            Consumer<String> notices,
            Consumer<FreshetException> onFailure) {
        List<SourceConnector> connectors = SourceConnectors.ofAll(deployment);
        this.description = SourceConnectors.describe(connectors);
        this.notices = notices;
        this.onFailure = onFailure;
        this.agent = SourceConnectors.agent(deployment, connectors, stagingArea, this);
    }

    /**
     * Throws if a source cannot be followed right now, and returns once every connector is under way or one has halted. A
     * connector may be waiting for the server, so it also returns when that has ended or has closed this agent.
     */
    public void startAndAwait(CompletableFuture<?> serverEnded) throws InterruptedException {
        var unused = serverEnded.thenRun(underWay::countDown);
        agent.check();
        agent.start();
        underWay.await();
    }

    /** Returns at once. A source that cannot be followed yet is waited for. */
    public void start() {
        agent.start();
    }

    public String description() {
        return description;
    }

    @Override
    public void ready() {
        underWay.countDown();
    }

    @Override
    public void notice(String message) {
        notices.accept(message);
    }

    /** This agent is closed before the plan that it was made for ends. */
    @Override
    public boolean fits(Map<String, List<Field>> served) {
        return true;
    }

    @Override
    public void halted(FreshetException cause) {
        onFailure.accept(cause);
        underWay.countDown();
    }

    @Override
    public void close() {
        underWay.countDown();
        agent.close();
    }
}
