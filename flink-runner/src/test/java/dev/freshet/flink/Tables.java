package dev.freshet.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.flow.Dataflow;
import dev.freshet.engine.flow.FlowOutlet;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.state.HeapStateStore;
import dev.freshet.engine.step.Moment;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a warehouse would hold after the changes that it is given. It insists that each key's changes take turns. */
final class Tables implements FlowOutlet {
    private final Map<String, TableSpec> specs = new TreeMap<>();
    private final Map<String, Map<Object, String>> rows = new TreeMap<>();
    private final Map<List<Object>, Reject> rejects = new HashMap<>();

    Tables(Plan plan) {
        plan.tableSpecs().forEach(table -> specs.put(table.name(), table));
        specs.keySet().forEach(table -> rows.put(table, new HashMap<>()));
    }

    /** What the engine of {@code freshet load} makes of the entries. */
    static Tables ofOneMachine(Plan plan, List<LogEntry> entries) {
        Tables tables = new Tables(plan);
        Deque<LogEntry> log = new ArrayDeque<>(entries);
        try (Dataflow flow =
                new Dataflow(plan, plan.pipeline().engine(), new HeapStateStore(), 0, log::poll, group -> tables)) {
            for (boolean busy = true; busy; ) {
                busy = flow.runTurn();
            }
        }
        return tables;
    }

    @Override
    public void add(String table, RowPack pack) {
        TableSpec spec = specs.get(table);
        Map<Object, String> held = rows.get(table);
        for (int row = 0; row < pack.size(); row++) {
            List<Object> values = pack.values(row);
            Object key = spec.writes() == TableSpec.Writes.APPENDS
                    ? held.size()
                    : spec.key().stream()
                            .map(name -> values.get(pack.schema().indexOf(name)))
                            .toList();
            if (pack.isRetraction(row)) {
                assertThat(held.remove(key))
                        .as("the row of %s that is taken back", table)
                        .isEqualTo(values.toString());
            } else if (held.put(key, values.toString()) != null) {
                assertThat(spec.writes())
                        .as("key %s of %s, which came twice", key, table)
                        .isEqualTo(TableSpec.Writes.UPSERTS);
            }
        }
    }

    @Override
    public void reject(Reject reject) {
        rejects.put(List.of(reject.position(), reject.step(), reject.number()), reject);
    }

    @Override
    public void complete(Moment moment) {}

    Map<String, List<String>> rows() {
        Map<String, List<String>> sorted = new TreeMap<>();
        rows.forEach((table, held) ->
                sorted.put(table, held.values().stream().sorted().toList()));
        return sorted;
    }

    List<String> rejects() {
        return rejects.values().stream()
                .map(reject -> List.of(reject.step(), reject.origin(), reject.reason(), reject.status())
                        .toString())
                .sorted()
                .toList();
    }
}
