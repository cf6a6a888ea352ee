package dev.freshet.flink;

import dev.freshet.connectors.file.FileSender;
import dev.freshet.connectors.file.RejectedLines;
import dev.freshet.connectors.file.ResendTerms;
import dev.freshet.connectors.file.SourceFile;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.upgrade.FirstReleaseMigration;
import dev.freshet.flink.stage.StageGraph;
import dev.freshet.pipeline.sections.FlinkFit;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.pipeline.sections.SourceSettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that the job's tasks are told. Each plans the pipeline again from it, since a plan cannot be sent.
 *
 * @param variables those of the environment that the text names
 * @param inputs the files to read; with none, the job follows Kafka
 */
record JobSpec(
        String file,
        String text,
        Map<String, String> variables,
        List<InputFile> inputs,
        WarehouseDestination destination,
        int shards,
        int parallelism)
        implements Serializable {
    /** Unless the cluster's settings give a maximum parallelism. */
    static final int DEFAULT_SHARDS = 32;

    /** {@code sentRows} is the folder in which its rows are noted; null where the reader has no lasting one. */
    record InputFile(String source, String path, @Nullable String sentRows, boolean asNew) implements Serializable {
        InputFile(String source, String path) {
            this(source, path, null, false);
        }

        ResendTerms resendTerms() {
            return new ResendTerms(Optional.ofNullable(sentRows).map(Path::of), RejectedLines.UNKNOWN, asNew);
        }
    }

    static JobSpec of(Path file, Map<String, String> environment, List<InputFile> inputs, int shards, int parallelism) {
        String text = Pipeline.text(file);
        Map<String, String> named = new HashMap<>(environment);
        named.keySet().removeIf(name -> !text.contains("${" + name + "}") && !text.contains("${" + name + ":-"));
        return new JobSpec(
                file.toString(),
                text,
                named,
                List.copyOf(inputs),
                new WarehouseDestination.AsWritten(null),
                shards,
                parallelism);
    }

    JobSpec to(WarehouseDestination other) {
        return new JobSpec(file, text, variables, inputs, other, shards, parallelism);
    }

    /** Throws for the first thing that stands in the way, before anything is read or written. */
    void check() {
        if (parallelism < 1 || parallelism > shards) {
            throw new FreshetException(
                    Fault.USAGE, "the parallelism must be from 1 to " + shards + ", the number of shards");
        }
        Pipeline pipeline = layout().plan().pipeline();
        FlinkFit.require(pipeline, !ends());
        FileSender.check(files(pipeline));
    }

    StageGraph layout() {
        Plan plan = Plan.of(Pipeline.parse(Path.of(file), text, variables));
        // The job's graph is made before its state is read, so it must fit any release's.
        return new StageGraph(plan.with(FirstReleaseMigration.keepSpellingsApart(plan.logical())), shards, parallelism);
    }

    /** Whether somebody waits for the job to end. */
    boolean ends() {
        return !inputs.isEmpty();
    }

    List<SourceFile> files(Pipeline pipeline) {
        List<String> names =
                pipeline.sources().stream().map(source -> source.spec().name()).toList();
        return inputs.stream()
                .map(input -> {
                    SourceSettings source = pipeline.source(input.source())
                            .orElseThrow(() -> new FreshetException(
                                    Fault.USAGE,
                                    "no source " + Messages.quote(input.source()) + " in " + file
                                            + Messages.suggestion(input.source(), names)));
                    return SourceFile.of(Path.of(input.path()), source.spec(), source.format(), pipeline.zone())
                            .resentOn(input.resendTerms());
                })
                .toList();
    }

    /** The rest may hold secrets. */
    @Override
    public String toString() {
        return file;
    }
}
