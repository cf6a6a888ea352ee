package dev.freshet.formats.parquet;

import static java.util.stream.Collectors.joining;

import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * The query that reads a file, with an expression for each {@link ParquetColumn}. Each gives a long, a double, a short
 * decimal or text, and none depends on a time zone. Columns go by position, since their names may be anything.
 */
final class RowQuery {
    /** Stands for the dates and times that DuckDB calls infinite, and counts as NULL. */
    static final long INFINITE = Long.MAX_VALUE;

    private final List<ParquetColumn> columns = new ArrayList<>();
    private final List<String> expressions = new ArrayList<>();
    private final String path;

    RowQuery(SchemaNode root, String path) {
        this.path = path;
        for (int index = 0; index < root.children().size(); index++) {
            SchemaNode column = root.children().get(index);
            add(column, column.name(), "#" + (index + 1));
        }
    }

    List<ParquetColumn> columns() {
        return List.copyOf(columns);
    }

    /** The values, each in a column of its own. */
    String values() {
        return "SELECT " + String.join(", ", expressions) + " FROM read_parquet(" + path
                + ", hive_partitioning = false)";
    }

    /**
     * The values with each text's length in its place, and then all of a row's texts as one, since each text costs a native
     * call to fetch. That one is NULL if it is too long for a row, so that it cannot fill the heap.
     */
    String valuesWithJoinedTexts() {
        StringJoiner numbers = new StringJoiner(", ");
        StringJoiner texts = new StringJoiner(", ", "concat(", ")").setEmptyValue("''");
        for (int index = 0; index < columns.size(); index++) {
            String value = "#" + (index + 1);
            numbers.add(columns.get(index).isSpelled() ? "strlen(" + value + ")" : value);
            if (columns.get(index).isSpelled()) {
                texts.add(value);
            }
        }
        return "SELECT * REPLACE (CASE WHEN strlen(texts) <= " + Limits.MAX_ROW_BYTES
                + " THEN texts END AS texts) FROM (SELECT " + numbers + ", " + texts + " AS texts FROM (" + values()
                + "))";
    }

    private void add(SchemaNode node, String columnPath, String value) {
        ParquetColumn column = new ParquetColumn(node.name(), columnPath, node.type(), node.trait(), descendants(node));
        columns.add(column);
        if (!node.isStruct()) {
            expressions.add(column.isSpelled() ? text(node, value) : number(node, value));
            return;
        }
        expressions.add(unlessNull(value, "0::BIGINT"));
        for (int index = 0; index < node.children().size(); index++) {
            SchemaNode member = node.children().get(index);
            add(member, columnPath + "." + member.name(), member(value, index));
        }
    }

    private static int descendants(SchemaNode node) {
        return node.isStruct()
                ? node.children().stream()
                        .mapToInt(member -> 1 + descendants(member))
                        .sum()
                : 0;
    }

    private static String number(SchemaNode node, String value) {
        return switch (node.type().kind()) {
            case DECIMAL -> value;
            // A float that was written as 0.1 is read as that, and not as 0.10000000149011612.
            case DOUBLE -> node.duckType().equals("FLOAT") ? value + "::VARCHAR::DOUBLE" : value;
            case DATE -> orInfinite(value, "date_diff('day', DATE '1970-01-01', " + value + ")");
            case TIMESTAMP, INSTANT -> orInfinite(value, micros(node, value));
            default -> value + "::BIGINT";
        };
    }

    /** DuckDB would round nanoseconds to the nearest microsecond, which may lie in the next day. */
    private static String micros(SchemaNode node, String value) {
        String nanos = "epoch_ns(" + value + ")";
        return node.duckType().endsWith("_NS")
                ? "(" + nanos + " // 1000 - (" + nanos + " % 1000 < 0)::BIGINT)"
                : "epoch_us(" + value + ")";
    }

    private static String text(SchemaNode node, String value) {
        Type type = node.type();
        return switch (type.kind()) {
            case BYTES -> "to_base64(" + value + ")";
            case JSON -> json(node, value, 0);
            // DuckDB writes .5 where the type has no room for a digit before the point.
            case DECIMAL ->
                type.scale() == type.precision() ? "replace(" + value + "::VARCHAR, '.', '0.')" : value + "::VARCHAR";
            default -> value + "::VARCHAR";
        };
    }

    /**
     * Spells a value as Freshet's own JSON does. It joins texts, because DuckDB's JSON functions round the numbers of JSON
     * that they nest. The depth keeps the names of nested lambdas apart.
     */
    private static String json(SchemaNode node, String value, int depth) {
        String item = "item" + depth;
        if (node.isList()) {
            return joined("[", value, item, jsonOrNull(node.element(), item, depth + 1), "]");
        } else if (node.isMap() && node.keyAndValue().size() == 2) {
            String key = jsonOrNull(node.keyAndValue().get(0), member(item, 0), depth + 1);
            String entry = "if(starts_with(" + key + ", '\"'), " + key + ", " + plainJson(key) + ") || ':' || "
                    + jsonOrNull(node.keyAndValue().get(1), member(item, 1), depth + 1);
            return joined("{", "map_entries(" + value + ")", item, entry, "}");
        } else if (node.isStruct()) {
            List<SchemaNode> members = node.children();
            return unlessNull(
                    value,
                    IntStream.range(0, members.size())
                            .mapToObj(index -> plainJson(DuckSession.literal(
                                            members.get(index).name())) + ", ':', "
                                    + jsonOrNull(members.get(index), member(value, index), depth))
                            .collect(joining(", ',', ", "concat('{', ", ", '}')")));
        }
        return switch (node.type().kind()) {
            case DECIMAL -> text(node, value);
            case DOUBLE -> plainJson(number(node, value));
            case TIMESTAMP, INSTANT -> plainJson(isoTime(node, value));
            case BYTES, TEXT -> plainJson(text(node, value));
            case JSON -> value + "::JSON::VARCHAR";
            default -> plainJson(value);
        };
    }

    private static String jsonOrNull(SchemaNode node, String value, int depth) {
        return "coalesce(" + json(node, value, depth) + ", 'null')";
    }

    private static String plainJson(String value) {
        return "to_json(" + value + ")::VARCHAR";
    }

    private static String joined(String opening, String list, String item, String itemText, String closing) {
        String items = "list_string_agg(list_transform(" + list + ", lambda " + item + ": (" + itemText + ")))";
        return unlessNull(list, "concat('" + opening + "', " + items + ", '" + closing + "')");
    }

    private static String isoTime(SchemaNode node, String value) {
        String local = "replace(make_timestamp(" + micros(node, value) + ")::VARCHAR, ' ', 'T')";
        return "coalesce(" + local + (node.type().equals(Type.INSTANT) ? " || 'Z'" : "") + ", " + value + "::VARCHAR)";
    }

    private static String member(String struct, int index) {
        return "struct_extract_at(" + struct + ", " + (index + 1) + ")";
    }

    private static String orInfinite(String value, String count) {
        return "coalesce(" + count + ", " + unlessNull(value, Long.toString(INFINITE)) + ")";
    }

    private static String unlessNull(String value, String result) {
        return "(CASE WHEN " + value + " IS NOT NULL THEN " + result + " END)";
    }
}
