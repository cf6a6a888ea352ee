package dev.freshet.experiments.scheduling;

import dev.freshet.engine.flow.Dataflow;
import dev.freshet.engine.flow.FlowHooks;
import dev.freshet.engine.flow.FlowOutlet;
import dev.freshet.engine.flow.FlowStatistics;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.state.HeapStateStore;
import dev.freshet.formats.ChangeReader;
import dev.freshet.formats.ReadSettings;
import dev.freshet.pipeline.sections.EngineSettings;
import dev.freshet.pipeline.sections.SourceSettings;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.LogEntry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** A plan and its whole input, parsed beforehand, so that a run times the engine alone. */
record Workload(Plan plan, List<LogEntry> log) {
    private static final int MAX_ENTRY_BYTES = 16 << 20;

    /** Finds the file of a source. */
    interface SourceFiles {
        Path of(String source) throws IOException;
    }

    record Run(long nanos, FlowStatistics statistics) {}

    /** Logs one source after another, in the order of the pipeline file. */
    static Workload read(Plan plan, SourceFiles files, int entryRows) throws IOException {
        List<LogEntry> log = new ArrayList<>();
        for (SourceSettings source : plan.pipeline().sources()) {
            ReadSettings settings = ReadSettings.of(
                            source.spec(), source.format(), plan.pipeline().zone())
                    .inChunksOf(entryRows, MAX_ENTRY_BYTES);
            try (ChangeReader reader = ChangeReader.open(files.of(source.spec().name()), settings)) {
                for (Changes changes = reader.next(); changes != null; changes = reader.next()) {
                    log.add(new LogEntry(log.size() + 1, 0, true, List.of(changes)));
                }
            }
        }
        return new Workload(plan, log);
    }

    Workload firstEntries(int count) {
        return new Workload(plan, log.subList(0, count));
    }

    /** Runs the real flow from empty state to the end of the log. */
    Run run(EngineSettings settings, FlowOutlet outlet) throws InterruptedException {
        Queue<LogEntry> unread = new ArrayDeque<>(log);
        try (Dataflow flow = new Dataflow(
                plan,
                settings,
                new HeapStateStore(),
                0,
                unread::poll,
                group -> outlet,
                FlowHooks.USUAL.withoutReplays())) {
            long startNanos = System.nanoTime();
            flow.start().drain();
            return new Run(System.nanoTime() - startNanos, flow.statistics());
        }
    }
}
