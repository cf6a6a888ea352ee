package dev.freshet.adsa.restore;

import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.deploy.UnfinishedRecovery;
import dev.freshet.adsa.node.StagingArea;
import dev.freshet.adsa.state.DiskStateStore;
import dev.freshet.engine.plan.Plan;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Resources;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.Remodeling;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Makes a lost data folder again, by adopting the pipeline's own tables. Nothing is changed until that is seen to work. */
public final class FolderRecovery {
    private final Deployment deployment;
    private final Deployment adopting;
    private final Consumer<String> results;
    private final Consumer<String> notices;

    public FolderRecovery(Deployment deployment, Consumer<String> results, Consumer<String> notices) {
        Plan plan = deployment.plan();
        List<Plan.Table> tables = plan.tables().stream()
                .map(table -> new Plan.Table(adopted(table.spec()), table.from()))
                .toList();
        this.adopting =
                deployment.under(new Plan(plan.pipeline(), plan.logical(), plan.nodes(), tables, plan.alerts()));
        this.deployment = deployment;
        this.results = results;
        this.notices = notices;
    }

    /** {@code fromNow} takes all that the live sources with no key hold to be loaded. */
    public void run(boolean dryRun, boolean fromNow) throws IOException, InterruptedException {
        List<Claim> standing;
        try (Remodeling warehouse = adopting.remodeling(false)) {
            standing = warehouse.claims();
        }
        if (standing.isEmpty() && !new UnfinishedRecovery(adopting.folder()).exists()) {
            throw new FreshetException(
                    Fault.USAGE,
                    "neither " + adopting.folder().path() + " nor the warehouse knows pipeline "
                            + adopting.pipeline().name() + "; pass the service's --data-dir, or load it first");
        }
        Path work = Files.createTempDirectory("freshet-recovery");
        try (Resources resources = new Resources()) {
            resources.add(() -> DurableFiles.deleteTree(work));
            SourceRecovery sources =
                    new SourceRecovery(adopting.plan(), resources.add(new DiskStateStore(work.resolve("sources"))));
            List<String> adopted = adopting.adopter(false).dryRun(work.resolve("adoption"), sources::prepareKeyed);
            try (Remodeling warehouse = adopting.remodeling(false)) {
                sources.prepareKeyless(warehouse, fromNow);
            }
            sources.check();
            results.accept("the data folder is lost, and is made again from tables " + String.join(", ", adopted));
            sources.description().forEach(results);
            results.accept("what other senders have sent is forgotten: send only new rows, and move spools away");
            if (dryRun) {
                notices.accept("nothing was changed");
            } else {
                recover(standing, adopted, sources);
                results.accept("recovered");
            }
        }
    }

    private void recover(List<Claim> standing, List<String> adopted, SourceRecovery sources)
            throws IOException, InterruptedException {
        UnfinishedRecovery unfinished = new UnfinishedRecovery(adopting.folder());
        try (Remodeling warehouse = adopting.remodeling()) {
            unfinished.begin();
            warehouse.forgetLog(standing);
            adopting.serveTables();
            try (StagingArea service = StagingArea.forOneLoad(adopting)) {
                service.runtime().maintenance().awaitLoaded();
                warehouse.reclaim(adopted);
                service.feed(stagingArea -> sources.run(stagingArea, notices)).forEach(results);
                service.runtime().maintenance().awaitLoaded();
                unfinished.end();
                service.finish();
            }
            deployment.serveTables();
        }
    }

    private static TableSpec adopted(TableSpec table) {
        return table.existing() == TableSpec.Existing.REFUSE ? table.withExisting(TableSpec.Existing.ADOPT) : table;
    }
}
