package dev.freshet.experiments.updates;

import dev.freshet.adsa.deploy.DataFolder;
import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.node.StagingArea;
import dev.freshet.adsa.updates.UpdateStatus;
import dev.freshet.engine.plan.Plan;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.pipeline.sections.UpdateSettings;
import dev.freshet.records.Resources;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.net.Secret;
import dev.freshet.records.type.Schema;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.Source;
import dev.freshet.testing.TestDatabase;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * The whole service within this process, on four connections, and a sender. It has an urgent table and an ordinary one,
 * each a group of its own that takes numbers.
 */
final class LiveWarehouse implements AutoCloseable {
    private static final String PIPELINE = """
            name: live
            sources:
              urgent: {columns: {n: bigint not null}}
              ordinary: {columns: {n: bigint not null}}
            tables:
              urgent: {from: urgent, key: [n], group: urgent}
              ordinary: {from: ordinary, group: ordinary}
            groups: {urgent: {priority: 100}}
            updates: {order: %s, tracks: %s}
            views: {%s}
            """;

    final Plan plan;
    final FlowRegulator sender;
    final Source urgent;
    final Source ordinary;

    private final Resources resources = new Resources();
    private final StagingArea staging;

    /** @param views the entries of that section */
    LiveWarehouse(TestDatabase database, Path folder, UpdateSettings policy, String views) {
        plan = Plan.of(Pipeline.parse(
                folder.resolve("live.yaml"), PIPELINE.formatted(policy.order(), policy.tracks(), views), Map.of()));
        Deployment deployment = new Deployment(plan, new DataFolder(folder), Optional.of(new Secret(database.url())));
        staging = resources.add(StagingArea.start(deployment, Addresses.loopback(0), any -> Addresses.loopback(0)));
        sender = resources.add(FlowRegulator.builder("probe", folder.resolve("spool"))
                .to(Addresses.format(staging.address()))
                .open());
        urgent = sender.source("urgent", Schema.parse("n: bigint not null"));
        ordinary = sender.source("ordinary", Schema.parse("n: bigint not null"));
    }

    UpdateStatus status() {
        return staging.runtime().status().updates();
    }

    @Override
    public void close() {
        resources.close();
    }
}
