package dev.freshet.lazy.plan;

import dev.freshet.lazy.plan.RelationScope.Output;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds every scan of a query, and carries each condition down to the scans for which it holds. Syntax that is not
 * named here is only searched for scans, which then have no conditions from outside it.
 */
final class PredicatePushdown {
    /** CTEs that each use the one before twice double the work with every step. */
    private static final int MAX_QUERIES = 2_000;

    private static final Set<String> PLAIN_JOINS = Set.of("REGULAR", "CROSS", "NATURAL");

    private final DuckParser parser;
    private final Map<String, LazyTable> tables;
    private final Map<String, List<AstNode>> definitions;
    private final Set<AstNode> expanding = Collections.newSetFromMap(new IdentityHashMap<>());
    private final IdentityHashMap<AstNode, RelationScope> lastSeen = new IdentityHashMap<>();
    private final List<TableScan> scans = new ArrayList<>();
    private int queries;

    /** The definitions are all CTEs and views by name, wherever they stand. */
    PredicatePushdown(DuckParser parser, Map<String, LazyTable> tables, Map<String, List<AstNode>> definitions) {
        this.parser = parser;
        this.tables = tables;
        this.definitions = definitions;
    }

    List<TableScan> scans() {
        return scans;
    }

    /** Whether the query was too large to analyse, so that there may be scans that were not found. */
    boolean gaveUp() {
        return queries > MAX_QUERIES;
    }

    RelationScope visit(AstNode node) {
        RelationScope relation = switch (node.kind().isEmpty() && !gaveUp() ? node.type() : "") {
            case "SELECT_NODE" -> select(node);
            case "JOIN" -> join(node);
            case "BASE_TABLE" -> named(table(node), node, node.text("table_name"));
            case "SUBQUERY" -> named(visit(node.child("subquery").child("node")), node, "");
            case "EMPTY" -> RelationScope.selected(List.of(), List.of());
            case "SHOW_REF" -> node.text("show_type").equals("DESCRIBE") ? RelationScope.OPAQUE : search(node);
            default -> gaveUp() ? RelationScope.OPAQUE : search(node);
        };
        return node.child("sample").isAbsent() ? relation : relation.withoutTerms();
    }

    private RelationScope search(AstNode node) {
        node.without("cte_map").children().forEach(this::visit);
        return RelationScope.OPAQUE;
    }

    private static RelationScope named(RelationScope relation, AstNode item, String ownName) {
        String alias = item.text("alias").isEmpty() ? ownName : item.text("alias");
        return item.list("column_name_alias").isEmpty() ? relation.named(DuckNames.fold(alias)) : RelationScope.OPAQUE;
    }

    private RelationScope table(AstNode node) {
        LazyTable table = tables.get(ParsedQuery.nameOf(node));
        if (table != null) {
            TableScan scan = new TableScan("s" + scans.size(), table);
            scans.add(scan);
            return RelationScope.of(scan);
        }
        // Where a name has several definitions, all are read and none is relied on.
        List<AstNode> candidates = definitions.getOrDefault(ParsedQuery.nameOf(node), List.of());
        RelationScope relation = RelationScope.OPAQUE;
        for (AstNode definition : candidates) {
            if (expanding.add(definition)) {
                RelationScope defined = visit(definition.child("query_node"));
                expanding.remove(definition);
                relation =
                        candidates.size() == 1 && definition.list("aliases").isEmpty() ? defined : RelationScope.OPAQUE;
            }
        }
        return relation;
    }

    private RelationScope join(AstNode node) {
        RelationScope left = visit(node.child("left"));
        RelationScope right = visit(node.child("right"));
        search(node.without("left").without("right"));
        List<String> shared = node.names("using_columns");
        if (node.text("ref_type").equals("NATURAL")) {
            if (left.complete() && right.complete()) {
                shared = left.names().stream().filter(right.names()::contains).toList();
            } else {
                left = left.withoutBareNames();
                right = right.withoutBareNames();
            }
        }
        List<AstNode> conditions = new ArrayList<>();
        for (String name : shared) {
            conditions.add(ScanTerms.equal(left.find(List.of(name)), right.find(List.of(name))));
        }
        RelationScope both = left.beside(right, shared, false);
        if (!node.child("condition").isAbsent()) {
            conditions.addAll(conditionsOf(node.child("condition"), both));
        }
        String kind = PLAIN_JOINS.contains(node.text("ref_type")) ? node.text("join_type") : "";
        conditions.forEach(
                switch (kind) {
                    case "INNER", "SEMI" -> both::require;
                    case "LEFT", "ANTI" -> right::require;
                    case "RIGHT" -> left::require;
                    default -> RelationScope.OPAQUE::require;
                });
        return switch (kind) {
            case "INNER" -> both;
            case "SEMI", "ANTI" -> left;
            case "LEFT" -> left.beside(right.withoutTerms(), shared, false);
            case "RIGHT" -> left.withoutTerms().beside(right, shared, true);
            default -> RelationScope.OPAQUE;
        };
    }

    private RelationScope select(AstNode node) {
        queries++;
        RelationScope from = visit(node.child("from_table"));
        search(node.without("from_table"));
        // A sample is drawn before WHERE is applied.
        if (!node.child("sample").isAbsent()) {
            from = from.withoutTerms();
        }
        if (!node.child("where_clause").isAbsent()) {
            conditionsOf(node.child("where_clause"), from).forEach(from::require);
        }
        RelationScope result = keepsRowsApart(node) ? outputs(node, from) : RelationScope.OPAQUE;
        lastSeen.put(node, result);
        return result;
    }

    /** {@code x IN (SELECT y …)} asks of a row at least what a join on {@code x = y} would. */
    private List<AstNode> conditionsOf(AstNode condition, RelationScope scope) {
        List<AstNode> terms = new ArrayList<>();
        for (AstNode conjunct : ScanTerms.conjuncts(condition)) {
            AstNode term = termOf(conjunct, scope);
            RelationScope inner =
                    lastSeen.getOrDefault(conjunct.child("subquery").child("node"), RelationScope.OPAQUE);
            if (term.equals(ScanTerms.UNKNOWN)
                    && conjunct.text("subquery_type").equals("ANY")
                    && inner.complete()
                    && inner.columns().size() == 1) {
                AstNode sought = termOf(conjunct.child("child"), scope);
                term = ScanTerms.comparison(
                        conjunct.text("comparison_type"),
                        sought,
                        inner.columns().get(0).term());
            }
            terms.add(term);
        }
        return terms;
    }

    /**
     * Whether each row or group of the result is independent of the others, so that a later condition may be pushed
     * below it.
     */
    private static boolean keepsRowsApart(AstNode select) {
        return select.list("group_sets").size() <= 1
                && select.children("modifiers").stream()
                        .allMatch(modifier -> modifier.type().equals("ORDER_MODIFIER")
                                || (modifier.type().equals("DISTINCT_MODIFIER")
                                        && modifier.list("distinct_on_targets").isEmpty()));
    }

    private RelationScope outputs(AstNode select, RelationScope from) {
        List<Output> outputs = new ArrayList<>();
        for (AstNode item : select.children("select_list")) {
            if (isPlainStar(item) && from.complete()) {
                String table = DuckNames.fold(item.text("relation_name"));
                List<Output> found = table.isEmpty()
                        ? from.columns()
                        : from.qualified().stream()
                                .filter(column -> column.table().equals(table))
                                .toList();
                if (found.isEmpty()) {
                    return RelationScope.OPAQUE;
                }
                outputs.addAll(found);
            } else if (mayBeManyColumns(item)) {
                return RelationScope.OPAQUE;
            } else {
                outputs.add(new Output("", nameOf(item), termOf(item.with("alias", ""), from)));
            }
        }
        List<List<AstNode>> partitions = select.without("from_table").without("cte_map").tree().stream()
                .filter(node -> node.kind().equals("WINDOW"))
                .map(window -> window.children("partitions").stream()
                        .map(key -> termOf(key, from))
                        .toList())
                .toList();
        // A bare literal adapts its type to what it meets, which it no longer does as a column.
        outputs.replaceAll(output -> output.term().kind().equals("CONSTANT")
                        || ScanTerms.leaves(output.term()).anyMatch(ScanTerms.UNKNOWN::equals)
                        || !partitions.stream().allMatch(keys -> keys.contains(output.term()))
                ? new Output("", output.name(), ScanTerms.UNKNOWN)
                : output);
        return RelationScope.selected(outputs, from.scans());
    }

    private static boolean isPlainStar(AstNode item) {
        return item.kind().equals("STAR")
                && !item.flag("columns")
                && item.fields().values().stream()
                        .noneMatch(value ->
                                value instanceof AstNode || (value instanceof List<?> list && !list.isEmpty()));
    }

    private static boolean mayBeManyColumns(AstNode item) {
        return item.tree().stream()
                .anyMatch(node ->
                        node.kind().equals("STAR") || Set.of("unnest", "unlist").contains(ScanTerms.functionOf(node)));
    }

    private static String nameOf(AstNode item) {
        List<String> path = item.names("column_names");
        return item.text("alias").isEmpty() && !path.isEmpty()
                ? path.get(path.size() - 1)
                : DuckNames.fold(item.text("alias"));
    }

    private AstNode termOf(AstNode expression, RelationScope scope) {
        return ScanTerms.of(expression, scope, this::isFromMetadata);
    }

    private boolean isFromMetadata(AstNode subquery) {
        for (AstNode node : subquery.tree()) {
            LazyTable table = node.type().equals("BASE_TABLE") ? tables.get(ParsedQuery.nameOf(node)) : null;
            if (table == null
                    ? !ScanTerms.isDeterministic(node)
                    : table.hasData() || !node.child("sample").isAbsent()) {
                return false;
            }
        }
        return parser.standsAlone(subquery);
    }
}
