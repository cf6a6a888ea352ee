package dev.freshet.engine.change.safety;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.Scenario;
import dev.freshet.engine.change.backfill.Backfill;
import dev.freshet.engine.flow.Dataflow;
import dev.freshet.engine.flow.FlowOutlet;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.sort.Scratch;
import dev.freshet.engine.state.HeapStateStore;
import dev.freshet.engine.state.StateStore;
import dev.freshet.engine.step.Moment;
import dev.freshet.pipeline.sections.EngineSettings.Policy;
import dev.freshet.records.block.Instruction;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;

/** A pipeline over the years: one state and one warehouse, both in memory, under one plan after another. */
final class Lifetime implements FlowOutlet, Backfill.Surroundings {
    private final Path scratch;
    private final HeapStateStore states = new HeapStateStore();
    private final Map<String, List<Map<String, Object>>> tables = new HashMap<>();
    private final Map<String, List<RowPack>> filling = new HashMap<>();
    private final Map<String, Reject> rejects = new LinkedHashMap<>();
    private final Map<String, List<Scenario.Change>> files = new HashMap<>();
    private HeapStateStore working = states;
    private Plan plan;
    private Plan next;
    private HistoryGaps gaps = HistoryGaps.NONE;
    private long position;
    private int packSize = 4_096;

    Lifetime(String yaml, Path scratch) {
        this.plan = Scenario.plan(yaml);
        this.next = plan;
        this.scratch = scratch;
    }

    Lifetime inPacksOf(int rows) {
        packSize = rows;
        return this;
    }

    /** Logs the changes at one position. */
    Lifetime send(Scenario.Change... changes) {
        return run(new LogEntry(
                position + 1,
                0,
                true,
                new Scenario(plan).together(changes).log().get(0).changes()));
    }

    Lifetime replay() {
        return instruct(new Instruction.Replay(Optional.empty(), 0, false, true));
    }

    Lifetime instruct(Instruction instruction) {
        return run(LogEntry.of(position + 1, 0, instruction));
    }

    Lifetime withFile(Scenario.Change... rows) {
        files.put(rows[0].source(), List.of(rows));
        return this;
    }

    PlanChange apply(String yaml, String... rebuilt) {
        return apply(yaml, new ChangePermissions(Set.of(rebuilt), files.keySet(), false));
    }

    /** A refused change leaves all as it was. */
    PlanChange apply(String yaml, ChangePermissions terms) {
        next = Scenario.plan(yaml);
        PlanChange change = PlanChange.between(plan, next, terms, gaps);
        backfill(change, states.copy());
        backfill(change, states);
        plan = next;
        gaps = change.gaps();
        files.clear();
        change.tables().stream()
                .filter(TableChange::filled)
                .map(table -> table.spec().name())
                .forEach(table -> {
                    tables.remove(table);
                    filling.getOrDefault(table, List.of()).forEach(rows -> add(table, rows));
                });
        rejects.replaceAll((id, reject) ->
                change.restarted().contains(reject.step()) ? reject.as(Reject.Status.SUPERSEDED) : reject);
        instruct(new Instruction.NewPlan("", change.restarted()));
        return change;
    }

    /** Sorted, each as its values with commas between them. */
    List<String> table(String name) {
        List<String> columns = spec(name).schema().names();
        return tables.getOrDefault(name, List.of()).stream()
                .map(row ->
                        columns.stream().map(column -> text(row.get(column))).collect(joining(",")))
                .sorted()
                .toList();
    }

    /** Each as its status and its row. */
    List<String> rejects() {
        return rejects.values().stream()
                .map(reject -> reject.status() + " " + reject.row().replace("\"", ""))
                .toList();
    }

    @Override
    public void add(String table, RowPack rows) {
        List<Map<String, Object>> stored = tables.computeIfAbsent(table, name -> new ArrayList<>());
        TableSpec spec = spec(table);
        for (int row = 0; row < rows.size(); row++) {
            Map<String, Object> values = new HashMap<>();
            for (String column : rows.schema().names()) {
                values.put(column, rows.column(column).get(row));
            }
            boolean held = spec.writes() != TableSpec.Writes.APPENDS
                    && stored.removeIf(other -> spec.key().stream()
                            .allMatch(key -> text(other.get(key)).equals(text(values.get(key)))));
            assertThat(held).as("whether %s holds the key of %s", table, values).isEqualTo(rows.isRetraction(row));
            if (!rows.isRetraction(row)) {
                stored.add(values);
            }
        }
    }

    @Override
    public void reject(Reject reject) {
        rejects.put(reject.position() + " " + reject.step() + " " + reject.number(), reject);
    }

    @Override
    public void complete(Moment moment) {
        position = moment.position();
    }

    @Override
    public void readTable(TableSpec table, Consumer<RowPack> sink) {
        PackBuilder rows = new PackBuilder(
                new Schema(table.schema().fields().stream().map(Field::orNull).toList()));
        tables.getOrDefault(table.name(), List.of())
                .forEach(row ->
                        rows.add(table.schema().names().stream().map(row::get).toArray()));
        sink.accept(rows.build());
    }

    @Override
    public void readFiles(String source, Consumer<RowPack> sink) {
        sink.accept(new Scenario(next)
                .together(files.get(source).toArray(Scenario.Change[]::new))
                .log()
                .get(0)
                .changes()
                .get(0)
                .rows());
    }

    @Override
    public void write(TableSpec table, RowPack rows) {
        filling.computeIfAbsent(table.name(), name -> new ArrayList<>()).add(rows);
    }

    @Override
    public StateStore copyOfState() {
        return working.copy();
    }

    private void backfill(PlanChange change, HeapStateStore store) {
        filling.clear();
        working = store;
        try (Scratch spill = new Scratch(scratch, 256)) {
            new Backfill(change, store, position, 0, this, spill).run();
        }
    }

    /** Each entry gets a new flow, so nothing is remembered outside the state. */
    private Lifetime run(LogEntry entry) {
        Queue<LogEntry> one = new ArrayDeque<>(List.of(entry));
        try (Dataflow flow = new Dataflow(
                plan,
                Scenario.settings(Policy.ROUND_ROBIN, 1, packSize, 1 << 30),
                states,
                position,
                one::poll,
                group -> this)) {
            boolean worked = true;
            while (worked) {
                worked = flow.runTurn();
            }
        }
        return this;
    }

    private TableSpec spec(String name) {
        return plan.tableSpecs().stream()
                .filter(table -> table.name().equals(name))
                .findAny()
                .orElseThrow();
    }

    private static String text(Object value) {
        return value instanceof BigDecimal number
                ? number.stripTrailingZeros().toPlainString()
                : Objects.toString(value, "");
    }
}
