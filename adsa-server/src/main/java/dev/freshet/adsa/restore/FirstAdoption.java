package dev.freshet.adsa.restore;

import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.deploy.UnfinishedRecovery;
import dev.freshet.adsa.node.StagingArea;
import dev.freshet.adsa.state.DiskStateStore;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.Resources;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.Remodeling;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * Comes before a first start that adopts the rows of a followed table with no key. The agent's copy would add them again,
 * so that copy is made here, less the rows that are adopted.
 */
public final class FirstAdoption {
    private FirstAdoption() {}

    /** Does nothing for any other start. */
    public static void copyKeylessTables(Deployment deployment, Consumer<String> notices) throws InterruptedException {
        if (!isDue(deployment)) {
            return;
        }
        try (Resources resources = new Resources()) {
            Path work = Files.createTempDirectory("freshet-adoption");
            resources.add(() -> DurableFiles.deleteTree(work));
            SourceRecovery sources =
                    new SourceRecovery(deployment.plan(), resources.add(new DiskStateStore(work.resolve("sources"))));
            try (Remodeling warehouse = deployment.remodeling()) {
                if (!sources.prepareAdopted(warehouse)) {
                    return;
                }
            }
            sources.check();
            copy(sources, deployment, notices);
        } catch (IOException e) {
            throw new FreshetException(Fault.ENVIRONMENT, "cannot take the tables over: " + Messages.reason(e), e);
        }
    }

    private static boolean isDue(Deployment deployment) {
        if (new UnfinishedRecovery(deployment.folder()).exists()
                || !deployment.adopter(true).isDue(deployment.folder().path())
                || deployment.pipeline().sources().stream().noneMatch(SourceRecovery::isCopiedWithoutKey)) {
            return false;
        }
        try (Remodeling warehouse = deployment.remodeling()) {
            return warehouse.claims().stream().allMatch(claim -> claim.position() == Claim.START);
        }
    }

    private static void copy(SourceRecovery sources, Deployment deployment, Consumer<String> notices)
            throws IOException, InterruptedException {
        UnfinishedRecovery unfinished = new UnfinishedRecovery(deployment.folder());
        unfinished.begin();
        StagingArea service;
        try {
            service = StagingArea.forOneLoad(deployment);
        } catch (FreshetException refused) {
            // A start that is refused has adopted nothing, and is simply tried again.
            unfinished.end();
            throw refused;
        }
        try (service) {
            service.feed(stagingArea -> sources.run(stagingArea, notices)).forEach(notices);
            unfinished.end();
        }
    }
}
