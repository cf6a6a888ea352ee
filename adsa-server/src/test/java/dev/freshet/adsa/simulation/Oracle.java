package dev.freshet.adsa.simulation;

import static dev.freshet.adsa.simulation.Violation.Kind.DOUBLED;
import static dev.freshet.adsa.simulation.Violation.Kind.LOST;
import static dev.freshet.adsa.simulation.Violation.Kind.TORN;
import static dev.freshet.adsa.simulation.Violation.Kind.WRONG;

import dev.freshet.records.block.Changes;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.Commit;
import dev.freshet.warehouse.RejectsTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Holds the warehouse to the sources' histories. From the log it learns only how far each sender had come at each
 * position. The rows are taken from the histories, each once and in order, whatever the log holds.
 */
final class Oracle {
    /** How many of each sender's rows the log had at one position. */
    private record Prefix(Map<String, Integer> rows) {
        int of(String sender) {
            return rows.getOrDefault(sender, 0);
        }

        int size() {
            return rows.values().stream().mapToInt(Integer::intValue).sum();
        }
    }

    private final Scenario scenario;
    private final Function<TableSpec, List<List<Object>>> tables;
    private final Map<String, History> histories = new TreeMap<>();
    private final List<Change> merged = new ArrayList<>();
    private final List<Prefix> prefixes = new ArrayList<>(List.of(new Prefix(Map.of())));
    private final Map<String, Long> groupPositions = new TreeMap<>();
    private int commits;

    Oracle(Scenario scenario, Function<TableSpec, List<List<Object>>> tables) {
        this.scenario = scenario;
        this.tables = tables;
        scenario.groups().forEach(group -> groupPositions.put(group, 0L));
    }

    void follow(History history) {
        histories.put(history.sender, history);
    }

    long stagedPosition() {
        return prefixes.size() - 1L;
    }

    int commits() {
        return commits;
    }

    int stagedRows() {
        return merged.size();
    }

    /** Takes the log's next durable entry. */
    void staged(LogEntry entry) {
        Map<String, Integer> rows = new HashMap<>(prefix(stagedPosition()).rows());
        for (Changes changes : entry.changes()) {
            int last = (int)
                    changes.notes().column(Changes.LINE).getLong(changes.rows().size() - 1);
            int known = rows.getOrDefault(changes.origin(), 0);
            if (last > known) {
                merged.addAll(histories.get(changes.origin()).between(known, last));
                rows.put(changes.origin(), last);
            }
        }
        prefixes.add(new Prefix(rows));
    }

    void committed(Commit commit) {
        commits++;
        groupPositions.put(commit.group(), commit.to());
        check(commit.group());
    }

    /** Checks the group's tables, and the rejects, against the history through its last commit. */
    void check(String group) {
        long position = groupPositions.get(group);
        Model model = modelAt(position);
        for (TableSpec table : scenario.tablesOf(group)) {
            List<List<Object>> expected = model.rows(table.name());
            compare("table " + table.name() + " at position " + position, tables.apply(table), expected, expected);
        }
        prefix(position).rows().forEach((sender, rows) -> {
            if (!histories.get(sender).endsTransaction(rows)) {
                throw new Violation(TORN, "group " + group + " ends inside a transaction, at " + sender + ":" + rows);
            }
        });
        checkRejects();
    }

    void toldLoaded(String sender, int rows) {
        groupPositions.forEach((group, position) -> {
            if (prefix(position).of(sender) < rows) {
                throw new Violation(LOST, sender + ":" + rows + " was called loaded, but group " + group + " lacks it");
            }
        });
    }

    /** Each reject travels with one of the groups, so it is there by the slowest's position and not before the fastest's. */
    private void checkRejects() {
        int[] columns = RejectsTable.TABLE.schema().indexesOf(List.of("step", "origin"));
        List<List<Object>> stored = tables.apply(RejectsTable.TABLE).stream()
                .map(row -> List.of(row.get(columns[0]), row.get(columns[1])))
                .toList();
        NavigableSet<Long> positions = new TreeSet<>(groupPositions.values());
        compare(
                "the rejects",
                stored,
                modelAt(positions.first()).rejects(),
                modelAt(positions.last()).rejects());
    }

    private static void compare(
            String what, List<List<Object>> stored, List<List<Object>> required, List<List<Object>> allowed) {
        Set<List<Object>> seen = new HashSet<>();
        for (List<Object> row : stored) {
            if (!seen.add(row)) {
                throw new Violation(DOUBLED, what + " holds twice " + shown(row));
            }
        }
        for (List<Object> row : required) {
            if (!seen.contains(row)) {
                throw new Violation(LOST, what + " lacks " + shown(row));
            }
        }
        allowed.forEach(seen::remove);
        if (!seen.isEmpty()) {
            throw new Violation(WRONG, what + " holds " + shown(seen.iterator().next()));
        }
    }

    private static String shown(List<Object> row) {
        return row.toString().replaceAll("x{20,}", "x...");
    }

    private Model modelAt(long position) {
        return new Model(scenario, merged.subList(0, prefix(position).size()));
    }

    private Prefix prefix(long position) {
        return prefixes.get((int) position);
    }
}
