package dev.freshet.cli;

import dev.freshet.adsa.Findings;
import dev.freshet.adsa.Original;
import dev.freshet.adsa.Reconciliation;
import dev.freshet.adsa.http.Reply;
import dev.freshet.adsa.http.Route;
import dev.freshet.connectors.file.SourceFile;
import dev.freshet.connectors.mysql.WholeTable;
import dev.freshet.formats.ChangeReader;
import dev.freshet.formats.ReadSettings;
import dev.freshet.pipeline.LiveSource;
import dev.freshet.pipeline.SourceSettings;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.Snapshot;
import dev.freshet.records.spec.SourceSpec;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What {@code reconcile} asks for, in a form that can be sent to a running service.
 *
 * @param files by source. A keyed source with none is read from its MySQL table, if it has one
 */
record ReconcileRequest(Map<String, List<String>> files, boolean repair, int mostListed) {
    static final String PATH = "/reconciliation";

    private static final int MOST_BYTES = 1 << 20;

    static ReconcileRequest of(List<SourceFile> files, boolean repair, int mostListed) {
        Map<String, List<String>> paths = new LinkedHashMap<>();
        for (SourceFile file : files) {
            Snapshot.requireKeyed(file.settings().source());
            paths.computeIfAbsent(file.sourceName(), source -> new ArrayList<>())
                    .add(file.path().toAbsolutePath().toString());
        }
        return new ReconcileRequest(paths, repair, mostListed);
    }

    /** For the owner of the data folder alone, as it reads files. */
    static Route route(Deployment deployment, Service service) {
        return Route.post(
                PATH,
                MOST_BYTES,
                request -> Reply.json(request.json(ReconcileRequest.class).carryOut(deployment, service)));
    }

    Findings carryOut(Deployment deployment, Service service) throws InterruptedException {
        List<Original> originals = deployment.pipeline().sources().stream()
                .flatMap(source -> original(source, deployment.pipeline().zone()).stream())
                .toList();
        return service.staging()
                .maintenance()
                .reconcile(new Reconciliation.Order(
                        deployment.plan(),
                        originals,
                        () -> deployment.directly("reconcile", true),
                        repair,
                        mostListed));
    }

    boolean reads(SourceSettings source) {
        return files.containsKey(source.spec().name())
                || (source.spec().isKeyed() && source.live().orElse(null) instanceof LiveSource.MySql);
    }

    private Optional<Original> original(SourceSettings source, ZoneId zone) {
        SourceSpec spec = source.spec();
        List<String> paths = files.get(spec.name());
        if (paths != null) {
            ReadSettings reading = ReadSettings.of(spec, source.format(), zone);
            return Optional.of(new Original(
                    spec.name(), paths.get(0), false, sink -> paths.forEach(path -> read(path, reading, sink))));
        } else if (spec.isKeyed() && source.live().orElse(null) instanceof LiveSource.MySql settings) {
            WholeTable table = new WholeTable(settings, spec, zone);
            return Optional.of(new Original(spec.name(), table.name(), true, table::read));
        }
        return Optional.empty();
    }

    private static void read(String path, ReadSettings reading, Consumer<Changes> sink) {
        try (ChangeReader reader = ChangeReader.open(Path.of(path), reading)) {
            for (Changes changes = reader.next(); changes != null; changes = reader.next()) {
                sink.accept(changes);
            }
        }
    }
}
