package dev.freshet.flink;

import dev.freshet.connectors.file.FileSender;
import dev.freshet.flink.input.Sequencer;
import dev.freshet.pipeline.AlertSettings;
import dev.freshet.pipeline.LiveSource;
import dev.freshet.pipeline.Pipeline;
import dev.freshet.pipeline.SourceSettings;
import dev.freshet.pipeline.TableSettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.spec.TableSpec;

/** Keeps off Flink the pipelines that would mean something else there. */
final class Refusals {
    private Refusals() {}

    /** Throws for the first thing that stands in the way, before anything is read or written. */
    static void check(JobSpec spec) {
        if (spec.parallelism() < 1 || spec.parallelism() > spec.shards()) {
            throw new FreshetException(
                    Fault.USAGE, "the parallelism must be from 1 to " + spec.shards() + ", the number of shards");
        }
        Pipeline pipeline = spec.layout().plan().pipeline();
        for (AlertSettings alert : pipeline.alerts()) {
            throw alert.from()
                    .error("alerts do not run on Flink, which has no outbox to post them from; write the rows to a"
                            + " table instead, or use \"freshet run\"");
        }
        for (TableSettings table : pipeline.tables()) {
            if (table.existing() == TableSpec.Existing.ADOPT) {
                throw table.place()
                        .error("table " + table.name()
                                + " cannot be adopted on Flink, whose state starts empty; load it"
                                + " anew, or use \"freshet run\"");
            }
        }
        for (SourceSettings source : pipeline.sources()) {
            if (source.maxRejects().isPresent()) {
                throw source.place()
                        .error("max_rejects would pause " + source.spec().name() + " until a replay, and Flink has no"
                                + " replays; leave it out, or use \"freshet run\"");
            }
        }
        if (spec.ends()) {
            FileSender.check(spec.files(pipeline));
        } else {
            requireTopics(pipeline);
        }
    }

    private static void requireTopics(Pipeline pipeline) {
        for (SourceSettings source : pipeline.sources()) {
            LiveSource live = source.live().orElse(null);
            if (live != null
                    && !(live instanceof LiveSource.Kafka)
                    && pipeline.gateway().isEmpty()) {
                throw live.setting()
                        .error("on Flink this source's rows come through a gateway; add \"gateway: {brokers, topic}\","
                                + " and run \"freshet run --gateway\" and \"freshet agent\"");
            }
        }
        if (Sequencer.topics(pipeline).isEmpty()) {
            throw new FreshetException(
                    Fault.USAGE,
                    pipeline.file() + " names no Kafka topic to follow; give files as SOURCE=FILE, give a source"
                            + " \"kafka:\", or add \"gateway: {brokers, topic}\"");
        }
    }
}
