package dev.freshet.lazy.plan;

import dev.freshet.lazy.plan.Relation.Output;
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
final class Analysis {
    /** CTEs that each use the one before twice double the work with every step. */
    private static final int MAX_QUERIES = 2_000;

    private static final Set<String> PLAIN_JOINS = Set.of("REGULAR", "CROSS", "NATURAL");

    private final Parser parser;
    private final Map<String, Table> tables;
    private final Map<String, List<Node>> definitions;
    private final Set<Node> expanding = Collections.newSetFromMap(new IdentityHashMap<>());
    private final IdentityHashMap<Node, Relation> lastSeen = new IdentityHashMap<>();
    private final List<Scan> scans = new ArrayList<>();
    private int queries;

    /** The definitions are all CTEs and views by name, wherever they stand. */
    Analysis(Parser parser, Map<String, Table> tables, Map<String, List<Node>> definitions) {
        this.parser = parser;
        this.tables = tables;
        this.definitions = definitions;
    }

    List<Scan> scans() {
        return scans;
    }

    /** If so, there may be scans that were not found. */
    boolean gaveUp() {
        return queries > MAX_QUERIES;
    }

    Relation visit(Node node) {
        Relation relation = switch (node.kind().isEmpty() && !gaveUp() ? node.type() : "") {
            case "SELECT_NODE" -> select(node);
            case "JOIN" -> join(node);
            case "BASE_TABLE" -> named(table(node), node, node.text("table_name"));
            case "SUBQUERY" -> named(visit(node.child("subquery").child("node")), node, "");
            case "EMPTY" -> Relation.selected(List.of(), List.of());
            case "SHOW_REF" -> node.text("show_type").equals("DESCRIBE") ? Relation.OPAQUE : search(node);
            default -> gaveUp() ? Relation.OPAQUE : search(node);
        };
        return node.child("sample").isAbsent() ? relation : relation.blurred();
    }

    private Relation search(Node node) {
        node.without("cte_map").children().forEach(this::visit);
        return Relation.OPAQUE;
    }

    private static Relation named(Relation relation, Node item, String ownName) {
        String alias = item.text("alias").isEmpty() ? ownName : item.text("alias");
        return item.list("column_name_alias").isEmpty() ? relation.named(Names.fold(alias)) : Relation.OPAQUE;
    }

    private Relation table(Node node) {
        Table table = tables.get(Query.nameOf(node));
        if (table != null) {
            Scan scan = new Scan("s" + scans.size(), table);
            scans.add(scan);
            return Relation.of(scan);
        }
        // Where a name has several definitions, all are read and none is relied on.
        List<Node> candidates = definitions.getOrDefault(Query.nameOf(node), List.of());
        Relation relation = Relation.OPAQUE;
        for (Node definition : candidates) {
            if (expanding.add(definition)) {
                Relation defined = visit(definition.child("query_node"));
                expanding.remove(definition);
                relation = candidates.size() == 1 && definition.list("aliases").isEmpty() ? defined : Relation.OPAQUE;
            }
        }
        return relation;
    }

    private Relation join(Node node) {
        Relation left = visit(node.child("left"));
        Relation right = visit(node.child("right"));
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
        List<Node> conditions = new ArrayList<>();
        for (String name : shared) {
            conditions.add(Terms.equal(left.find(List.of(name)), right.find(List.of(name))));
        }
        Relation both = left.beside(right, shared, false);
        if (!node.child("condition").isAbsent()) {
            conditions.addAll(conditionsOf(node.child("condition"), both));
        }
        String kind = PLAIN_JOINS.contains(node.text("ref_type")) ? node.text("join_type") : "";
        conditions.forEach(
                switch (kind) {
                    case "INNER", "SEMI" -> both::require;
                    case "LEFT", "ANTI" -> right::require;
                    case "RIGHT" -> left::require;
                    default -> Relation.OPAQUE::require;
                });
        return switch (kind) {
            case "INNER" -> both;
            case "SEMI", "ANTI" -> left;
            case "LEFT" -> left.beside(right.blurred(), shared, false);
            case "RIGHT" -> left.blurred().beside(right, shared, true);
            default -> Relation.OPAQUE;
        };
    }

    private Relation select(Node node) {
        queries++;
        Relation from = visit(node.child("from_table"));
        search(node.without("from_table"));
        // A sample is drawn before WHERE is applied.
        if (!node.child("sample").isAbsent()) {
            from = from.blurred();
        }
        if (!node.child("where_clause").isAbsent()) {
            conditionsOf(node.child("where_clause"), from).forEach(from::require);
        }
        Relation result = keepsRowsApart(node) ? outputs(node, from) : Relation.OPAQUE;
        lastSeen.put(node, result);
        return result;
    }

    /** {@code x IN (SELECT y …)} asks of a row at least what a join on {@code x = y} would. */
    private List<Node> conditionsOf(Node condition, Relation scope) {
        List<Node> terms = new ArrayList<>();
        for (Node conjunct : Terms.conjuncts(condition)) {
            Node term = termOf(conjunct, scope);
            Relation inner = lastSeen.getOrDefault(conjunct.child("subquery").child("node"), Relation.OPAQUE);
            if (term.equals(Terms.UNKNOWN)
                    && conjunct.text("subquery_type").equals("ANY")
                    && inner.complete()
                    && inner.columns().size() == 1) {
                Node sought = termOf(conjunct.child("child"), scope);
                term = Terms.comparison(
                        conjunct.text("comparison_type"),
                        sought,
                        inner.columns().get(0).term());
            }
            terms.add(term);
        }
        return terms;
    }

    /** Whether rows, or groups, that are dropped afterwards have no effect on the others. */
    private static boolean keepsRowsApart(Node select) {
        return select.list("group_sets").size() <= 1
                && select.children("modifiers").stream()
                        .allMatch(modifier -> modifier.type().equals("ORDER_MODIFIER")
                                || (modifier.type().equals("DISTINCT_MODIFIER")
                                        && modifier.list("distinct_on_targets").isEmpty()));
    }

    private Relation outputs(Node select, Relation from) {
        List<Output> outputs = new ArrayList<>();
        for (Node item : select.children("select_list")) {
            if (isPlainStar(item) && from.complete()) {
                String table = Names.fold(item.text("relation_name"));
                List<Output> found = table.isEmpty()
                        ? from.columns()
                        : from.qualified().stream()
                                .filter(column -> column.table().equals(table))
                                .toList();
                if (found.isEmpty()) {
                    return Relation.OPAQUE;
                }
                outputs.addAll(found);
            } else if (mayBeManyColumns(item)) {
                return Relation.OPAQUE;
            } else {
                outputs.add(new Output("", nameOf(item), termOf(item.with("alias", ""), from)));
            }
        }
        List<List<Node>> partitions = select.without("from_table").without("cte_map").tree().stream()
                .filter(node -> node.kind().equals("WINDOW"))
                .map(window -> window.children("partitions").stream()
                        .map(key -> termOf(key, from))
                        .toList())
                .toList();
        // A bare literal adapts its type to what it meets, which it no longer does as a column.
        outputs.replaceAll(output -> output.term().kind().equals("CONSTANT")
                        || Terms.leaves(output.term()).anyMatch(Terms.UNKNOWN::equals)
                        || !partitions.stream().allMatch(keys -> keys.contains(output.term()))
                ? new Output("", output.name(), Terms.UNKNOWN)
                : output);
        return Relation.selected(outputs, from.scans());
    }

    private static boolean isPlainStar(Node item) {
        return item.kind().equals("STAR")
                && !item.flag("columns")
                && item.fields().values().stream()
                        .noneMatch(
                                value -> value instanceof Node || (value instanceof List<?> list && !list.isEmpty()));
    }

    private static boolean mayBeManyColumns(Node item) {
        return item.tree().stream()
                .anyMatch(node ->
                        node.kind().equals("STAR") || Set.of("unnest", "unlist").contains(Terms.functionOf(node)));
    }

    private static String nameOf(Node item) {
        List<String> path = item.names("column_names");
        return item.text("alias").isEmpty() && !path.isEmpty()
                ? path.get(path.size() - 1)
                : Names.fold(item.text("alias"));
    }

    private Node termOf(Node expression, Relation scope) {
        return Terms.of(expression, scope, this::isSettled);
    }

    private boolean isSettled(Node subquery) {
        for (Node node : subquery.tree()) {
            Table table = node.type().equals("BASE_TABLE") ? tables.get(Query.nameOf(node)) : null;
            if (table == null
                    ? !Terms.isSteady(node)
                    : table.hasData() || !node.child("sample").isAbsent()) {
                return false;
            }
        }
        return parser.standsAlone(subquery);
    }
}
