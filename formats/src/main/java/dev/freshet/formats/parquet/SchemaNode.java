package dev.freshet.formats.parquet;

import dev.freshet.formats.parquet.ParquetColumn.Trait;
import dev.freshet.records.type.Type;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;

/**
 * A node of a file's schema.
 *
 * @param duckType the type that DuckDB reads it as, in SQL
 * @param digits those of a decimal, else 0
 */
record SchemaNode(
        String name, String duckType, boolean repeated, boolean int96, int digits, List<SchemaNode> children) {
    private static final String LIST = "[]";
    /** The digits of the greatest unsigned 64-bit number. */
    private static final int UNSIGNED_DIGITS = 20;

    /** The schema lists nodes depth first, each with its number of children. */
    private record Entry(SchemaNode leaf, int children) {}

    static SchemaNode readRoot(DuckSession duck, String path) throws SQLException {
        return next(duck.list(
                        "SELECT * FROM parquet_schema(" + path + ")",
                        row -> new Entry(
                                new SchemaNode(
                                        row.getString("name"),
                                        Objects.requireNonNullElse(row.getString("duckdb_type"), ""),
                                        "REPEATED".equals(row.getString("repetition_type")),
                                        "INT96".equals(row.getString("type")),
                                        row.getInt("precision"),
                                        List.of()),
                                row.getInt("num_children")))
                .iterator());
    }

    boolean isList() {
        return duckType.endsWith(LIST);
    }

    boolean isStruct() {
        return !isList() && duckType.startsWith("STRUCT(");
    }

    boolean isMap() {
        return !isList() && duckType.startsWith("MAP(");
    }

    /** Of a list. Today a repeated group holds the element; older writers repeat the element itself. */
    SchemaNode element() {
        String elementType = duckType.substring(0, duckType.length() - LIST.length());
        SchemaNode holder = repeated || children.size() != 1 ? this : children.get(0);
        if (holder.children.size() == 1 && holder.children.get(0).duckType.equals(elementType)) {
            return holder.children.get(0);
        }
        return new SchemaNode(name, elementType, false, holder.int96, holder.digits, holder.children);
    }

    /** Of a map. */
    List<SchemaNode> keyAndValue() {
        return children.size() == 1 ? children.get(0).children : children;
    }

    Type type() {
        if (isList() || isStruct() || isMap()) {
            return Type.JSON;
        } else if (duckType.startsWith("DECIMAL(")) {
            return Type.parse(duckType);
        }
        return switch (duckType) {
            case "BOOLEAN" -> Type.BOOLEAN;
            case "TINYINT", "SMALLINT", "INTEGER", "UTINYINT", "USMALLINT" -> Type.INT;
            case "BIGINT", "UINTEGER" -> Type.BIGINT;
            case "UBIGINT" -> Type.decimal(UNSIGNED_DIGITS, 0);
            case "FLOAT", "DOUBLE" -> Type.DOUBLE;
            case "BLOB" -> Type.BYTES;
            case "DATE" -> Type.DATE;
            case "TIMESTAMP", "TIMESTAMP_NS" -> int96 ? Type.INSTANT : Type.TIMESTAMP;
            case "TIMESTAMP WITH TIME ZONE", "TIMESTAMPTZ_NS" -> Type.INSTANT;
            case "JSON", "VARIANT" -> Type.JSON;
            default -> Type.TEXT;
        };
    }

    Trait trait() {
        if (isStruct()) {
            return Trait.STRUCT;
        } else if (holdsWideDecimal()) {
            return Trait.ROUNDED;
        }
        return int96 && !isList() ? Trait.INT96 : duckType.equals("\"NULL\"") ? Trait.UNTYPED : Trait.NONE;
    }

    private boolean holdsWideDecimal() {
        return digits > Type.MAX_DECIMAL_DIGITS || children.stream().anyMatch(SchemaNode::holdsWideDecimal);
    }

    private static SchemaNode next(Iterator<Entry> entries) {
        Entry entry = entries.next();
        List<SchemaNode> children = new ArrayList<>();
        while (children.size() < entry.children) {
            children.add(next(entries));
        }
        SchemaNode leaf = entry.leaf;
        return new SchemaNode(leaf.name, leaf.duckType, leaf.repeated, leaf.int96, leaf.digits, children);
    }
}
