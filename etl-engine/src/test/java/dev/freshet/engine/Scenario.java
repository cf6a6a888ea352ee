package dev.freshet.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.batch.BatchOutput;
import dev.freshet.engine.batch.BatchRunner;
import dev.freshet.engine.flow.Dataflow;
import dev.freshet.engine.flow.FlowHooks;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.state.HeapStateStore;
import dev.freshet.engine.step.Moment;
import dev.freshet.pipeline.sections.EngineSettings;
import dev.freshet.pipeline.sections.EngineSettings.Policy;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.block.Op;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.pack.TextParser;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Times;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/**
 * The one harness for operators: a pipeline and a log. {@link #run} runs them in several ways, among them with one-row
 * packs and a checkpoint and restore after every position, and requires the very same output of each.
 */
public final class Scenario {
    /** A source's change. Values are given as text or as Java values; those left out at the end are NULL. */
    public record Change(String source, Op op, Object[] values) {}

    public static final Instant START = Instant.parse("2026-03-02T09:00:00Z");

    private static final long AMPLE_BYTES = 1 << 30;

    private final Plan plan;
    private final List<LogEntry> log = new ArrayList<>();
    private Instant now = START;
    private long line;
    private long upgradePosition;

    public Scenario(Plan plan) {
        this.plan = plan;
    }

    /** A scenario for a pipeline file that lacks only its name. */
    public static Scenario of(String yaml) {
        return new Scenario(plan(yaml));
    }

    public static Plan plan(String yaml) {
        return Plan.of(pipeline(yaml));
    }

    public static Pipeline pipeline(String yaml) {
        return Pipeline.parse(Path.of("test.yaml"), yaml + "\nname: test\n", Map.of());
    }

    public static Change insert(String source, Object... values) {
        return new Change(source, Op.INSERT, values);
    }

    public static Change delete(String source, Object... values) {
        return new Change(source, Op.DELETE, values);
    }

    /** Logs each change at a position of its own. */
    public Scenario each(Change... changes) {
        for (Change change : changes) {
            together(change);
        }
        return this;
    }

    /** Logs the changes at one position. */
    public Scenario together(Change... changes) {
        TextParser parser = new TextParser(plan.pipeline().zone());
        Map<String, ChangesBuilder> sources = new LinkedHashMap<>();
        for (Change change : changes) {
            Schema schema =
                    plan.pipeline().source(change.source()).orElseThrow().spec().schema();
            ChangesBuilder rows =
                    sources.computeIfAbsent(change.source(), name -> new ChangesBuilder(name, name + ".csv", schema));
            for (int i = 0; i < schema.size(); i++) {
                Object value = i < change.values().length ? change.values()[i] : null;
                if (value instanceof String text) {
                    parser.append(text, rows.column(i));
                } else {
                    rows.column(i).append(value);
                }
            }
            rows.endRow(change.op(), ChangesBuilder.UNKNOWN, ++line);
        }
        log.add(new LogEntry(
                log.size() + 1L,
                Times.micros(now),
                true,
                sources.values().stream().map(ChangesBuilder::build).toList()));
        return this;
    }

    /** Alters what the last position holds, as by making it part of a snapshot. */
    public Scenario altered(UnaryOperator<Changes> alteration) {
        LogEntry last = log.remove(log.size() - 1);
        log.add(new LogEntry(
                last.position(),
                last.stagedMicros(),
                true,
                last.changes().stream().map(alteration).toList()));
        return this;
    }

    /** Moves the clock on, and logs a tick. */
    public Scenario tickAfter(Duration quiet) {
        now = now.plus(quiet);
        log.add(LogEntry.tick(log.size() + 1L, Times.micros(now)));
        return this;
    }

    /** Makes all that is logged so far {@linkplain Moment#predatesCorrections predate the corrections}. */
    public Scenario upgrade() {
        upgradePosition = log.size();
        return this;
    }

    public Plan plan() {
        return plan;
    }

    public List<LogEntry> log() {
        return List.copyOf(log);
    }

    public Results run() {
        Results plain = run(settings(Policy.MINIMUM_COST, 1, 4_096, AMPLE_BYTES));
        assertThat(runWithRestores()).as("with one-row packs and restores").isEqualTo(plain);
        assertThat(run(settings(Policy.ROUND_ROBIN, 3, 2, AMPLE_BYTES)))
                .as("on several workers")
                .isEqualTo(plain);
        assertThat(run(settings(Policy.MINIMUM_MEMORY, 2, 3, 1)))
                .as("under a tiny budget")
                .isEqualTo(plain);
        return plain;
    }

    public Results run(EngineSettings settings) {
        Results results = new Results(plan);
        Queue<LogEntry> entries = new ArrayDeque<>(log);
        try (Dataflow flow = new Dataflow(
                        plan, settings, new HeapStateStore(), 0, entries::poll, results::outlet, machinery())
                .start()) {
            assertThat(flow.drain()).isEqualTo(log.size());
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        return results;
    }

    /** The rows of each table that has any, after an offline run over the log's changes. */
    public Map<String, List<String>> runOffline(EngineSettings settings, long heapBytes, Path scratch)
            throws InterruptedException {
        Queue<Changes> input = new ArrayDeque<>();
        log.forEach(entry -> input.addAll(entry.changes()));
        Map<String, List<String>> tables = new ConcurrentHashMap<>();
        BatchOutput output = new BatchOutput() {
            @Override
            public void add(String table, RowPack rows) {
                for (int row = 0; row < rows.size(); row++) {
                    assertThat(rows.isRetraction(row)).isFalse();
                    tables.computeIfAbsent(table, name -> new ArrayList<>()).add(Results.text(rows.columns(), row));
                }
            }

            @Override
            public void reject(RowPack rejects) {}
        };
        new BatchRunner(plan, settings, heapBytes)
                .run(input::poll, output, new HeapStateStore(), scratch, Clock.fixed(START, ZoneOffset.UTC));
        assertThat(scratch).isEmptyDirectory();
        return tables;
    }

    public void requireSameOffline(Results online, EngineSettings settings, long heapBytes, Path scratch, String label)
            throws InterruptedException {
        Map<String, List<String>> offline = runOffline(settings, heapBytes, scratch);
        for (TableSpec table : plan.tableSpecs()) {
            assertThat(offline.getOrDefault(table.name(), List.of()))
                    .as("%s: table %s offline", label, table.name())
                    .containsExactlyInAnyOrderElementsOf(online.table(table.name()));
        }
    }

    public static EngineSettings settings(Policy policy, int workers, int packSize, long memoryBytes) {
        return new EngineSettings(policy, workers, packSize, Duration.ofMillis(1), memoryBytes);
    }

    private FlowHooks machinery() {
        return FlowHooks.USUAL.withoutReplays().withMoments(entry -> Moment.inLogUpgradedAt(upgradePosition, entry));
    }

    private Results runWithRestores() {
        Results results = new Results(plan);
        EngineSettings settings = settings(Policy.ROUND_ROBIN, 1, 1, AMPLE_BYTES);
        HeapStateStore checkpoint = new HeapStateStore();
        for (LogEntry entry : log) {
            checkpoint = checkpoint.copy();
            Queue<LogEntry> one = new ArrayDeque<>(List.of(entry));
            try (Dataflow flow = new Dataflow(
                    plan, settings, checkpoint, entry.position() - 1, one::poll, results::outlet, machinery())) {
                boolean worked = true;
                while (worked) {
                    worked = flow.runTurn();
                }
            }
        }
        return results;
    }
}
