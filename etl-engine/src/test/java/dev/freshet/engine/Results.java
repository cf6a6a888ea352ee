package dev.freshet.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.flow.FlowOutlet;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.step.Moment;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.pack.TextFormatter;
import dev.freshet.records.spec.TableSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What a flow put out. A row is its values' text, joined by {@code |}, with NULL spelled out. As rows arrive it checks
 * what the loader relies on: a retraction takes back the very row that its key holds, and an addition finds none.
 */
public final class Results {
    private final Map<String, TableSpec> specs = new HashMap<>();
    private final Map<String, Map<String, String>> tables = new HashMap<>();
    private final Map<String, List<String>> changes = new TreeMap<>();
    private final List<Reject> rejects = new ArrayList<>();

    public Results(Plan plan) {
        for (TableSpec spec : plan.tableSpecs()) {
            specs.put(spec.name(), spec);
            tables.put(spec.name(), new LinkedHashMap<>());
            changes.put(spec.name(), new ArrayList<>());
        }
    }

    /** The table's rows at the end. */
    public List<String> table(String name) {
        return List.copyOf(tables.get(name).values());
    }

    /** Every change to the table in order, each after its sign. */
    public List<String> changes(String table) {
        return changes.get(table);
    }

    public List<Reject> rejects() {
        return rejects.stream()
                .sorted(Comparator.comparingLong(Reject::position)
                        .thenComparing(Reject::step)
                        .thenComparingInt(Reject::number))
                .toList();
    }

    public FlowOutlet outlet(String group) {
        return new FlowOutlet() {
            @Override
            public void add(String table, RowPack rows) {
                assertThat(specs.get(table).group()).isEqualTo(group);
                for (int row = 0; row < rows.size(); row++) {
                    apply(specs.get(table), rows, row);
                }
            }

            @Override
            public void reject(Reject reject) {
                synchronized (rejects) {
                    rejects.add(reject);
                }
            }

            @Override
            public void complete(Moment moment) {}
        };
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Results that
                && changes.equals(that.changes)
                && rejects().equals(that.rejects());
    }

    @Override
    public int hashCode() {
        return Objects.hash(changes, rejects());
    }

    @Override
    public String toString() {
        return changes + " " + rejects();
    }

    private void apply(TableSpec spec, RowPack rows, int row) {
        String text = text(rows.columns(), row);
        List<String> history = changes.get(spec.name());
        history.add((rows.isRetraction(row) ? "-" : "+") + text);
        Map<String, String> table = tables.get(spec.name());
        String key = spec.writes() == TableSpec.Writes.APPENDS
                ? "#" + history.size()
                : text(spec.key().stream().map(rows::column).toList(), row);
        if (rows.isRetraction(row)) {
            assertThat(spec.writes()).isEqualTo(TableSpec.Writes.CHANGES);
            assertThat(table.remove(key))
                    .as("the row taken back from %s", spec.name())
                    .isEqualTo(text);
            return;
        }
        String replaced = table.put(key, text);
        if (spec.writes() != TableSpec.Writes.UPSERTS) {
            assertThat(replaced)
                    .as("the row in %s with the key of %s", spec.name(), text)
                    .isNull();
        }
        for (int i = 0; i < spec.schema().size(); i++) {
            if (rows.column(i).isNull(row)) {
                assertThat(spec.schema().field(i).nullable())
                        .as("NULL in %s", spec.schema().field(i))
                        .isTrue();
            }
        }
    }

    static String text(List<Column> columns, int row) {
        return columns.stream()
                .map(column -> column.isNull(row) ? "NULL" : TextFormatter.format(column, row))
                .collect(Collectors.joining("|"));
    }
}
