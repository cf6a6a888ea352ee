package dev.freshet.adsa.node;

import dev.freshet.adsa.deploy.DataFolder;
import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.ingest.IngestServer;
import dev.freshet.adsa.log.GatewayRelay;
import dev.freshet.adsa.log.LogLimits;
import dev.freshet.adsa.updates.GatewayProgress;
import dev.freshet.connectors.file.SenderNames;
import dev.freshet.connectors.kafka.KafkaJournal;
import dev.freshet.pipeline.sections.LiveSource;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Resources;
import dev.freshet.records.block.Block;
import dev.freshet.records.log.LocalDisk;
import dev.freshet.records.net.Addresses;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;

/** What {@code run --gateway} starts: senders connect as ever, and their blocks go to Kafka, for a Flink job to read. */
public final class KafkaGateway {
    private KafkaGateway() {}

    /**
     * Serves until the resources are closed, and returns where senders connect. It keeps nothing that must last, so another
     * gateway can take over anywhere.
     */
    public static InetSocketAddress start(
            Deployment deployment, InetSocketAddress listen, Consumer<FreshetException> onFailure, Resources resources)
            throws IOException {
        Pipeline pipeline = deployment.pipeline();
        LiveSource.Kafka topic = pipeline.gateway()
                .orElseThrow(
                        () -> new FreshetException(
                                Fault.USAGE,
                                pipeline.file()
                                        + " names no topic for a gateway; add \"gateway: {brokers: [HOST:PORT], topic: NAME}\""));

        DataFolder.Hold hold = resources.add(deployment.folder().hold(DataFolder.Role.STAGING));
        Path fragments = deployment.folder().emptyScratch("gateway");
        GatewayRelay relay = resources.add(GatewayRelay.start(
                resources.add(KafkaJournal.open(topic)),
                resources.add(LocalDisk.lock(fragments)),
                new LogLimits(pipeline.log().maxBytes()),
                block -> objection(pipeline, block)));
        relay.onFailure(onFailure);
        GatewayProgress progress = resources.add(new GatewayProgress(deployment.plan()));
        progress.start(relay::recordProgress);
        InetSocketAddress address = resources
                .add(IngestServer.start(
                        listen,
                        relay.intake(),
                        progress.listener(),
                        deployment.plan().sources(),
                        deployment.ingestSecurity()))
                .address();
        hold.announce(Addresses.format(Addresses.reachable(address, address.getPort())));
        return address;
    }

    private static Optional<String> objection(Pipeline pipeline, Block block) {
        if (block.changes().stream().anyMatch(changes -> changes.snapshot().isPresent())) {
            return Optional.of(
                    "a snapshot cannot go to Flink, where no one task knows all keys; send the deletes as changes");
        }
        return pipeline.sources().stream()
                .filter(source -> source.live().orElse(null) instanceof LiveSource.Kafka)
                .map(source -> source.spec().name())
                .filter(source -> block.header().sender().equals(SenderNames.ofFeed(source, "topic")))
                .findAny()
                .map(source ->
                        "the Flink job reads the topic of " + source + " itself; leave that source out of the agent's");
    }
}
