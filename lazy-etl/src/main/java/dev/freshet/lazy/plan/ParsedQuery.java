package dev.freshet.lazy.plan;

import dev.freshet.records.Messages;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** One statement that only reads. What is wrong with it is thrown as an {@link SQLException}. */
public final class ParsedQuery {
    private static final Set<String> TABLE_FUNCTIONS =
            Set.of("range", "generate_series", "unnest", "json_each", "json_tree");
    private static final Set<String> OPEN_SCHEMAS = Set.of("information_schema", "recurring");
    private static final Set<String> PAPER_ALIASES = Set.of("f", "r", "d");

    /** A PIVOT that finds its own columns is two statements to DuckDB, which then gives no tree for it. */
    private static final Pattern OPEN_PIVOT = Pattern.compile(
            "(?is)(?=[^;]*\\bpivot(_wider)?\\b)[\\s(]*(pivot|pivot_wider|select|from|with)\\b[^;]*;?\\s*");

    private final DuckParser parser;
    private final String sql;
    private final AstNode tree;

    private ParsedQuery(DuckParser parser, String sql, AstNode tree) {
        this.parser = parser;
        this.sql = sql;
        this.tree = tree;
    }

    public static ParsedQuery parse(Connection connection, String sql) throws SQLException {
        DuckParser parser = new DuckParser(connection);
        AstNode parsed = parser.parse(sql);
        if (parsed.text("error_type").equals("parser")) {
            throw new SQLException(parsed.text("error_message"));
        } else if (parsed.flag("error") && OPEN_PIVOT.matcher(sql).matches()) {
            return new ParsedQuery(parser, sql, AstNode.ABSENT);
        } else if (DuckNames.fold(sql.strip()).startsWith("explain")) {
            throw new SQLException("leave out EXPLAIN, and pass --explain");
        } else if (parsed.list("statements").size() != 1
                || parsed.tree().stream().anyMatch(node -> node.type().endsWith("_QUERY_NODE"))) {
            throw new SQLException("only one statement is allowed, and it may only read");
        }
        AstNode written = parsed.children("statements").get(0).child("node");
        AstNode tree = usesPaperAliases(written) ? withoutPaperAliases(written) : written;
        return new ParsedQuery(parser, tree.equals(written) ? sql : parser.writeQuery(tree), tree);
    }

    public String sql() {
        return sql;
    }

    /** Whether the answer may depend on the columns of this format's data. */
    public boolean mayNameDataOf(String format) {
        return tree.isAbsent()
                || tree.tree().stream()
                        .filter(node ->
                                node.type().equals("BASE_TABLE") || node.type().equals("SHOW_REF"))
                        .anyMatch(node -> node.type().equals("SHOW_REF")
                                ? node.child("query").isAbsent()
                                : nameOf(node).startsWith(format + ".data")
                                        || node.path().contains("information_schema"));
    }

    /** Throws unless DuckDB can run it, and it reads only these tables and views. */
    public void check(Map<String, LazyTable> tables, Map<String, ParsedQuery> views) throws SQLException {
        List<String> known = new ArrayList<>(tables.keySet());
        known.addAll(definitions(views).keySet());
        for (AstNode node : tree.tree()) {
            String name = nameOf(node);
            if (node.type().equals("TABLE_FUNCTION") && !TABLE_FUNCTIONS.contains(nameOf(node.child("function")))) {
                throw new SQLException("only the repository's tables can be read, not "
                        + Messages.quote(nameOf(node.child("function"))));
            } else if (node.type().equals("BASE_TABLE")
                    && !known.contains(name)
                    && !OPEN_SCHEMAS.contains(node.path().get(0))) {
                throw new SQLException(
                        "there is no table " + Messages.quote(name) + "; there are " + String.join(", ", known));
            }
        }
        if (!tree.isAbsent()) {
            try (PreparedStatement unused = parser.connection().prepareStatement(sql)) {
                // The proof relies on every name being valid.
            }
        }
    }

    /**
     * For each format whose data is read, a query on metadata for {@code file_id}, {@code record_offset} and {@code
     * record_length}. The answer is the same whichever other records' data is there as well.
     */
    public Map<String, String> probes(Map<String, LazyTable> tables, Map<String, ParsedQuery> views)
            throws SQLException {
        PredicatePushdown analysis = new PredicatePushdown(parser, tables, definitions(views));
        analysis.visit(tree);
        Map<String, String> probes = new TreeMap<>();
        if (tree.isAbsent() || analysis.gaveUp()) {
            tables.values().stream()
                    .filter(LazyTable::hasData)
                    .forEach(table -> probes.put(table.format(), ProbeWriter.ofAll(table)));
            return probes;
        }
        for (TableScan scan : analysis.scans()) {
            if (scan.table.hasData()) {
                probes.merge(
                        scan.table.format(),
                        ProbeWriter.of(scan, analysis.scans(), parser),
                        (a, b) -> a + "\nUNION " + b);
            }
        }
        return probes;
    }

    /** The name of a table or function, without any database before it. */
    static String nameOf(AstNode tableOrFunction) {
        List<String> path = tableOrFunction.path();
        return String.join(".", path.subList(Math.max(0, path.size() - 2), path.size()));
    }

    private Map<String, List<AstNode>> definitions(Map<String, ParsedQuery> views) {
        Map<String, List<AstNode>> definitions = new LinkedHashMap<>();
        List<AstNode> nodes = tree.tree();
        views.forEach((name, view) -> {
            definitions.put(
                    DuckNames.fold(name), new ArrayList<>(List.of(new AstNode(Map.of("query_node", view.tree)))));
            nodes.addAll(view.tree.tree());
        });
        for (AstNode node : nodes) {
            for (AstNode entry : node.child("cte_map").children("map")) {
                definitions
                        .computeIfAbsent(DuckNames.fold(entry.text("key")), name -> new ArrayList<>())
                        .add(entry.child("value"));
            }
        }
        return definitions;
    }

    /** The paper writes {@code F.station}, {@code R.start_time} and {@code D.sample_value} for the dataview's columns. */
    private static boolean usesPaperAliases(AstNode query) {
        List<AstNode> nodes = query.tree();
        return nodes.stream()
                        .anyMatch(node -> nameOf(node).equals("mseed.dataview")
                                && node.text("alias").isEmpty())
                && nodes.stream()
                                .filter(node -> node.type().equals("BASE_TABLE"))
                                .count()
                        == 1
                && nodes.stream().noneMatch(node -> PAPER_ALIASES.contains(DuckNames.fold(node.text("alias"))));
    }

    private static AstNode withoutPaperAliases(AstNode node) {
        List<String> path = node.names("column_names");
        return path.size() == 2 && PAPER_ALIASES.contains(path.get(0))
                ? node.with("column_names", path.subList(1, 2))
                : node.mapChildren(ParsedQuery::withoutPaperAliases);
    }
}
