package dev.freshet.adsa.node;

import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.reconcile.OriginalReaders;
import dev.freshet.adsa.reconcile.ReconcileFindings;
import dev.freshet.adsa.reconcile.Reconciler;
import dev.freshet.adsa.reconcile.SourceOriginal;
import dev.freshet.connectors.file.SourceFile;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.pipeline.sections.SourceSettings;
import dev.freshet.records.block.Snapshot;
import dev.freshet.transport.http.HttpReply;
import dev.freshet.transport.http.HttpRoute;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What {@code reconcile} asks for, in a form that can be sent to a running service.
 *
 * @param files by source. A keyed source with none is read from its MySQL table, if it has one
 * @param excepted the tables that need not be compared
 */
public record ReconcileRequest(Map<String, List<String>> files, List<String> excepted, boolean repair, int mostListed) {
    public static final String PATH = "/reconciliation";

    private static final int MOST_BYTES = 1 << 20;

    public static ReconcileRequest of(List<SourceFile> files, List<String> excepted, boolean repair, int mostListed) {
        Map<String, List<String>> paths = new LinkedHashMap<>();
        for (SourceFile file : files) {
            Snapshot.requireKeyed(file.settings().source());
            paths.computeIfAbsent(file.sourceName(), source -> new ArrayList<>())
                    .add(file.path().toAbsolutePath().toString());
        }
        return new ReconcileRequest(paths, excepted, repair, mostListed);
    }

    /** For the owner of the data folder alone, as it reads files. */
    public static HttpRoute route(StagingArea service) {
        return HttpRoute.post(
                PATH,
                MOST_BYTES,
                request -> HttpReply.json(request.json(ReconcileRequest.class).carryOut(service)));
    }

    public ReconcileFindings carryOut(StagingArea service) throws InterruptedException {
        return service.runtime().maintenance().reconcile(order(service.deployment()));
    }

    public Reconciler.Order order(Deployment deployment) {
        Pipeline pipeline = deployment.pipeline();
        List<SourceOriginal> originals = pipeline.sources().stream()
                .flatMap(source ->
                        OriginalReaders.of(
                                source, files.getOrDefault(source.spec().name(), List.of()), pipeline.zone())
                                .stream())
                .toList();
        return new Reconciler.Order(deployment.plan(), originals, excepted, deployment::remodeling, repair, mostListed);
    }

    public boolean reads(SourceSettings source) {
        return files.containsKey(source.spec().name()) || source.keyedTable().isPresent();
    }
}
