package dev.freshet.pipeline.sections;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.spec.TableSpec;

/** Keeps off Flink the pipelines that would mean something else there. It needs no Flink to say so. */
public final class FlinkFit {
    private FlinkFit() {}

    /** Throws for the first thing that stands in the way of a job that follows Kafka, or else loads files. */
    public static void require(Pipeline pipeline, boolean follows) {
        requireSameMeaning(pipeline);
        if (follows && pipeline.gateway().isEmpty()) {
            requireOwnTopics(pipeline);
        }
    }

    private static void requireSameMeaning(Pipeline pipeline) {
        for (AlertSettings alert : pipeline.alerts()) {
            throw alert.from()
                    .error("alerts do not run on Flink, which has no outbox to post them from; write the rows to a"
                            + " table instead, or use \"freshet run\"");
        }
        for (TableSettings table : pipeline.tables()) {
            if (table.existing() == TableSpec.Existing.ADOPT) {
                throw table.place()
                        .error("table " + table.name() + " cannot be adopted on Flink, whose state starts empty;"
                                + " load it anew, or use \"freshet run\"");
            }
        }
        for (SourceSettings source : pipeline.sources()) {
            if (source.maxRejects().isPresent()) {
                throw source.place()
                        .error("max_rejects would pause " + source.spec().name() + " until a replay, and Flink has no"
                                + " replays; leave it out, or use \"freshet run\"");
            }
        }
    }

    private static void requireOwnTopics(Pipeline pipeline) {
        for (SourceSettings source : pipeline.sources()) {
            LiveSource live = source.live().orElse(null);
            if (live != null && !(live instanceof LiveSource.Kafka)) {
                throw live.setting()
                        .error("on Flink this source's rows come through a gateway; add \"gateway: {brokers, topic}\","
                                + " and run \"freshet run --gateway\" and \"freshet agent\"");
            }
        }
        if (pipeline.sources().stream().allMatch(source -> source.live().isEmpty())) {
            throw new FreshetException(
                    Fault.USAGE,
                    pipeline.file() + " names no Kafka topic to follow; give files as SOURCE=FILE, give a source"
                            + " \"kafka:\", or add \"gateway: {brokers, topic}\"");
        }
    }
}
