package dev.freshet.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.spec.ViewSpec;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Which sources each step, table and view depends on. */
public final class SourceLineage {
    private SourceLineage() {}

    /** By table, the names of the sources whose rows can bear on it. */
    public static Map<TableSpec, Set<String>> ofTables(Plan plan) {
        Map<PlanNode, Set<String>> ofNodes = ofNodes(plan);
        Map<TableSpec, Set<String>> ofTables = new LinkedHashMap<>();
        plan.tables().forEach(table -> ofTables.put(table.spec(), requireNonNull(ofNodes.get(table.from()))));
        return ofTables;
    }

    /** The same by the name of each table and view. It parses the views' SQL, so keep the result. */
    public static Map<String, Set<String>> of(Plan plan) {
        Map<String, Set<String>> lineage = new LinkedHashMap<>();
        ofTables(plan).forEach((table, sources) -> lineage.put(table.name(), sources));
        for (ViewSpec view : plan.viewSpecs()) {
            Set<String> sources = new TreeSet<>();
            view.inputs().forEach(input -> sources.addAll(requireNonNull(lineage.get(input))));
            lineage.put(view.name(), sources);
        }
        return lineage;
    }

    /** The least lateness that any step behind a source allows. It is empty if they take rows in any order of time. */
    public static Optional<Duration> leastLateness(Plan plan, String source) {
        return ofNodes(plan).entrySet().stream()
                .filter(node -> node.getValue().contains(source))
                .flatMap(node -> node.getKey().blueprint().lateness().stream())
                .min(Comparator.naturalOrder());
    }

    private static Map<PlanNode, Set<String>> ofNodes(Plan plan) {
        Map<PlanNode, Set<String>> ofNodes = new HashMap<>();
        for (PlanNode node : plan.nodes()) {
            Set<String> sources = new TreeSet<>(node.isSource() ? Set.of(node.name()) : Set.of());
            node.inputs().forEach(edge -> sources.addAll(requireNonNull(ofNodes.get(edge.from()))));
            ofNodes.put(node, sources);
        }
        return ofNodes;
    }
}
