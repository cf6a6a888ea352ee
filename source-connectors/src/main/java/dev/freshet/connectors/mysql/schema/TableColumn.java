package dev.freshet.connectors.mysql.schema;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.freshet.connectors.mysql.server.TableName;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A column of the source's table, as its catalog describes it.
 *
 * @param ordinal its place in the table, from 0
 * @param places the digits after the point, of a decimal or a time; the length of a {@code BINARY}
 * @param labels of an {@code ENUM} or a {@code SET}
 * @param formula by which the server makes up its values, if it does
 */
public record TableColumn(
        String name,
        int ordinal,
        Kind kind,
        boolean unsigned,
        String charset,
        int places,
        List<String> labels,
        Capacity capacity,
        String formula) {
    /** The columns of {@code information_schema.columns} that {@link #of} takes. */
    static final String CATALOG = "column_name, data_type, column_type, character_set_name,"
            + " COALESCE(datetime_precision, numeric_scale, character_octet_length, 0), ordinal_position,"
            + " COALESCE(character_maximum_length, numeric_precision, 0), is_nullable, generation_expression, extra";

    private static final String ROW_END = "ROW END";
    private static final Pattern LABEL = Pattern.compile("'((?:[^']|'')*+)'");

    /** How a string is stored. A value survives a move down this list, if there is room for it. */
    public enum Storage {
        FIXED,
        VARYING,
        LARGE
    }

    /**
     * What a column can hold.
     *
     * @param size in digits, bits or characters; in bytes for {@link Storage#LARGE}
     */
    public record Capacity(Storage storage, long size, boolean nullable) {}

    /** The types that are read alike, with the names that the catalog has for them. */
    public enum Kind {
        INTEGER("tinyint smallint mediumint int bigint"),
        DECIMAL("decimal"),
        FLOAT("float"),
        DOUBLE("double"),
        BIT("bit"),
        YEAR("year"),
        DATE("date"),
        DATETIME("datetime"),
        TIMESTAMP("timestamp"),
        TIME("time"),
        TEXT("char varchar tinytext text mediumtext longtext"),
        BINARY("binary"),
        BLOB("varbinary tinyblob blob mediumblob longblob vector geometry point linestring polygon multipoint"
                + " multilinestring multipolygon geometrycollection geomcollection"),
        ENUM("enum"),
        SET("set"),
        JSON("json"),
        UUID("uuid"),
        OTHER("");

        private final String names;

        Kind(String names) {
            this.names = " " + names + " ";
        }

        static Kind of(String dataType) {
            return Stream.of(values())
                    .filter(kind -> kind.names.contains(" " + dataType + " "))
                    .findAny()
                    .orElse(OTHER);
        }
    }

    static TableColumn of(List<String> catalog) {
        String type = catalog.get(1).toLowerCase(Locale.ROOT);
        // MariaDB marks the formats that it alone has, in a comment after the type.
        Kind kind = catalog.get(2).matches("[^']*(COMPRESSED|mariadb-5\\.3).*") ? Kind.OTHER : Kind.of(type);
        Storage storage = type.matches(".*(text|blob)")
                ? Storage.LARGE
                : type.startsWith("var") ? Storage.VARYING : Storage.FIXED;
        String declaration = catalog.get(2);
        boolean hasPlaces = Set.of(Kind.DECIMAL, Kind.DATETIME, Kind.TIMESTAMP, Kind.TIME, Kind.BINARY)
                .contains(kind);
        return new TableColumn(
                catalog.get(0),
                Integer.parseInt(catalog.get(5)) - 1,
                kind,
                kind == Kind.INTEGER && declaration.contains("unsigned"),
                kind == Kind.TEXT ? catalog.get(3) : "",
                hasPlaces ? Integer.parseInt(catalog.get(4)) : 0,
                kind == Kind.ENUM || kind == Kind.SET ? labels(declaration) : List.of(),
                new Capacity(
                        storage, Long.parseLong(catalog.get(6)), catalog.get(7).equals("YES")),
                catalog.get(9).contains("auto_increment") ? "auto_increment" : catalog.get(8));
    }

    /** The {@code ROW END} that MariaDB gives a system-versioned table which declares none. No catalog lists it. */
    static TableColumn implicitRowEnd() {
        return new TableColumn(
                "", -1, Kind.TIMESTAMP, false, "", 6, List.of(), new Capacity(Storage.FIXED, 0, false), ROW_END);
    }

    boolean isRowEnd() {
        return formula.equals(ROW_END);
    }

    TableColumn withLabels(List<String> others) {
        return new TableColumn(name, ordinal, kind, unsigned, charset, places, others, capacity, formula);
    }

    /** What a query selects to get the form that a {@code RowImage} holds. */
    String selection() {
        String column = TableName.quoted(name);
        return switch (kind) {
            case INTEGER, DECIMAL -> column + " + 0";
            case FLOAT, DOUBLE -> column + " + 0e0";
            case BIT, YEAR, ENUM, SET -> "CAST(" + column + " AS UNSIGNED)";
            case JSON, UUID -> "CAST(CAST(" + column + " AS CHAR CHARACTER SET utf8mb4) AS BINARY)";
            default -> "CAST(" + column + " AS BINARY)";
        };
    }

    /** Whether a value in that form can be written as a literal that compares as the stored one does. */
    boolean hasExactLiterals() {
        return kind != Kind.FLOAT && kind != Kind.DOUBLE && kind != Kind.JSON;
    }

    public String literal(byte[] value) {
        String hex = "x'" + HexFormat.of().formatHex(value) + "'";
        String text = new String(value, US_ASCII);
        return switch (kind) {
            case TEXT -> "_" + charset + " " + hex;
            case BINARY, BLOB -> hex;
            case DATE, DATETIME, TIMESTAMP, TIME, UUID -> "_ascii " + hex;
            default -> text.matches("-?[0-9]+(\\.[0-9]+)?") ? text : "NULL";
        };
    }

    /** All that decides what its stored values mean. Widening it, or adding labels after these, changes none of it. */
    String meaning(int labelCount) {
        return String.join(
                " ",
                kind.name(),
                Boolean.toString(unsigned),
                charset.replace("utf8mb3", "utf8").replace("utf8mb4", "utf8"),
                Integer.toString(places),
                labels.subList(0, Math.min(labelCount, labels.size())).toString());
    }

    private static List<String> labels(String declaration) {
        return LABEL.matcher(declaration)
                .results()
                .map(label -> Pattern.compile("''|\\\\(.)")
                        .matcher(label.group(1))
                        .replaceAll(escape -> Matcher.quoteReplacement(
                                switch (escape.group()) {
                                    case "''" -> "'";
                                    case "\\n" -> "\n";
                                    case "\\r" -> "\r";
                                    case "\\0" -> "\0";
                                    default -> escape.group(1);
                                })))
                .toList();
    }
}
