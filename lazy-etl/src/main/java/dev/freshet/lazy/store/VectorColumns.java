package dev.freshet.lazy.store;

import dev.freshet.lazy.plan.DuckNames;
import dev.freshet.records.pack.Column;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.Collectors;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBWritableVector;

/** How columns get into DuckDB: as longs, doubles or text, which need no object each, and which SQL then converts. */
final class VectorColumns {
    private VectorColumns() {}

    static String definitions(Schema schema) {
        return schema.fields().stream()
                .map(field -> DuckNames.quote(field.name()) + " " + sqlTypeOf(field.type()))
                .collect(Collectors.joining(", "));
    }

    static String conversions(Schema schema) {
        return schema.fields().stream()
                .map(field -> conversion(field) + " AS " + DuckNames.quote(field.name()))
                .collect(Collectors.joining(", "));
    }

    static DuckDBColumnType carrierOf(Type type) {
        return switch (type.kind()) {
            case DOUBLE -> DuckDBColumnType.DOUBLE;
            case DECIMAL, VARCHAR, TEXT, BYTES, JSON -> DuckDBColumnType.VARCHAR;
            case BOOLEAN, INT, BIGINT, DATE, TIMESTAMP, INSTANT -> DuckDBColumnType.BIGINT;
        };
    }

    static void copy(Column column, int from, int count, DuckDBWritableVector vector, int to) {
        Type type = column.type();
        if (type.isTextOrJson()) {
            vector.setStringUtf8Batch(to, texts(column, from, count));
        } else if (type.kind() == Type.Kind.DOUBLE) {
            for (int i = 0; i < count; i++) {
                vector.setDouble(to + i, column.getDouble(from + i));
            }
        } else if (carrierOf(type) == DuckDBColumnType.BIGINT) {
            for (int i = 0; i < count; i++) {
                vector.setLong(to + i, column.getLong(from + i));
            }
        } else {
            for (int i = 0; i < count; i++) {
                vector.setString(to + i, column.isNull(from + i) ? "" : spelled(column, from + i));
            }
        }
        for (int i = 0; column.mayHaveNulls() && i < count; i++) {
            if (column.isNull(from + i)) {
                vector.setNull(to + i);
            }
        }
    }

    private static String spelled(Column column, int row) {
        return column.type().kind() == Type.Kind.DECIMAL
                ? column.getDecimal(row).toPlainString()
                : HexFormat.of().formatHex(column.bytes(), column.start(row), column.end(row));
    }

    private static byte[][] texts(Column column, int from, int count) {
        byte[][] texts = new byte[count][];
        for (int i = 0; i < count; i++) {
            texts[i] = column.isNull(from + i)
                    ? new byte[0]
                    : Arrays.copyOfRange(column.bytes(), column.start(from + i), column.end(from + i));
        }
        return texts;
    }

    private static String conversion(Field field) {
        String name = DuckNames.quote(field.name());
        return switch (field.type().kind()) {
            case DATE -> "DATE '1970-01-01' + CAST(" + name + " AS INTEGER)";
            case TIMESTAMP -> "make_timestamp(" + name + ")";
            case INSTANT -> "make_timestamptz(" + name + ")";
            case BYTES -> "unhex(" + name + ")";
            case BOOLEAN, INT, DECIMAL, JSON -> "CAST(" + name + " AS " + sqlTypeOf(field.type()) + ")";
            case BIGINT, DOUBLE, VARCHAR, TEXT -> name;
        };
    }

    private static String sqlTypeOf(Type type) {
        return switch (type.kind()) {
            case VARCHAR, TEXT -> "VARCHAR";
            case BYTES -> "BLOB";
            case INSTANT -> "TIMESTAMPTZ";
            case BOOLEAN, INT, BIGINT, DECIMAL, DOUBLE, DATE, TIMESTAMP, JSON -> type.toString();
        };
    }
}
