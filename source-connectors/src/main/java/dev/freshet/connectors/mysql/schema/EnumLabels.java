package dev.freshet.connectors.mysql.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.connectors.mysql.schema.TableColumn.Kind;
import dev.freshet.connectors.mysql.server.SourceServer;
import dev.freshet.connectors.mysql.server.TableName;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The true labels of an {@code ENUM} or {@code SET}. The catalog shows a question mark for an emoji and the like. */
final class EnumLabels {
    private EnumLabels() {}

    /** Empty if the server gives labels that cannot be those which the catalog shows. */
    static Optional<List<String>> of(SourceServer server, TableName table, TableColumn column) {
        List<String> shown = column.labels();
        if (shown.stream().noneMatch(label -> label.contains("?"))) {
            return Optional.of(shown);
        }
        List<String> labels = ask(server, table, column);
        boolean fit = labels.size() == shown.size()
                && IntStream.range(0, labels.size()).allMatch(i -> mayShowAs(labels.get(i), shown.get(i)));
        return fit ? Optional.of(labels) : Optional.empty();
    }

    /**
     * A recursive query takes its types from its first parts, so the numbers that it counts up are stored as labels.
     * That needs no row and no grant but SELECT. MySQL keeps the column's type only if a NULL comes before it.
     */
    private static List<String> ask(SourceServer server, TableName table, TableColumn column) {
        int count = column.labels().size();
        server.execute("SET " + (server.isMariaDb() ? "max_recursive_iterations" : "cte_max_recursion_depth") + " = "
                + (count + 1));
        return server
                .query("WITH RECURSIVE labels (label, n) AS (SELECT NULL, CAST(0 AS UNSIGNED)"
                        + " UNION ALL (SELECT " + TableName.quoted(column.name()) + ", 0 FROM " + table.sql()
                        + " LIMIT 0)"
                        + " UNION ALL SELECT " + (column.kind() == Kind.SET ? "1 << n" : "n + 1") + ", n + 1"
                        + " FROM labels WHERE n < " + count + ")"
                        + " SELECT HEX(CONVERT(label USING utf8mb4)) FROM labels WHERE n > 0 ORDER BY n")
                .stream()
                .map(row -> new String(HexFormat.of().parseHex(row.get(0)), UTF_8))
                .toList();
    }

    private static boolean mayShowAs(String label, String shown) {
        return label.matches(Pattern.quote(shown).replace("?", "\\E[?\\x{10000}-\\x{10FFFF}]\\Q"));
    }
}
