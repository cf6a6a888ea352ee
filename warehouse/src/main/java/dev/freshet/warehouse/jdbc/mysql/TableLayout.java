package dev.freshet.warehouse.jdbc.mysql;

import static java.util.stream.Collectors.toMap;

import com.mysql.cj.exceptions.MysqlErrorNumbers;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.ToLongFunction;

/** How a table that Freshet creates is laid out within InnoDB's limits. */
final class TableLayout {
    /** The comments that tell a column's type where no type of MySQL's own is used for it. */
    private static final Map<Type, String> MARKS =
            Map.of(Type.BOOLEAN, "boolean", Type.INSTANT, "instant, in UTC", Type.JSON, "json");

    static final Map<String, Type> MARKED_TYPES = MARKS.keySet().stream().collect(toMap(MARKS::get, type -> type));

    private static final int BYTES_PER_CHARACTER = 4;
    private static final int MOST_KEY_COLUMNS = 16;
    private static final int MOST_KEY_BYTES = 3_072;
    /** 65,535, less room for the flags of NULLs and the hash. */
    private static final int MOST_ROW_BYTES = 65_000;
    /** Half a page, less the same and InnoDB's own columns. */
    private static final int MOST_PAGE_BYTES = 7_900;
    /** A value that can be longer than this may leave its row's page. */
    private static final int LONGEST_ALWAYS_IN_PAGE = 255;
    /** The most that such a value takes of the page. */
    private static final int OFF_PAGE_BYTES = 41;

    private static final int TEXT_ROW_BYTES = 11;

    private final TableSpec table;
    private final boolean hashed;
    /** The varchars that are stored as text, to make the row fit. */
    private final Set<Field> outOfRow = new HashSet<>();

    TableLayout(TableSpec table) {
        this.table = table;
        this.hashed = table.writes() != TableSpec.Writes.APPENDS && !canBePrimary(Part.keySchema(table));
        List<Field> widestFirst = table.schema().fields().stream()
                .filter(field -> field.type().kind() == Type.Kind.VARCHAR)
                .filter(field -> hashed || !table.key().contains(field.name()))
                .sorted(Comparator.comparingInt((Field field) -> -field.type().precision()))
                .toList();
        for (Field field : widestFirst) {
            if (total(this::rowBytes) > MOST_ROW_BYTES
                    || (pageBytes(field) > OFF_PAGE_BYTES && total(this::pageBytes) > MOST_PAGE_BYTES)) {
                outOfRow.add(field);
            }
        }
    }

    void create(JdbcTransaction transaction, ServerProduct product) throws SQLException {
        String definition =
                definition(product, table.writes() == TableSpec.Writes.APPENDS && RowNumber.isRequired(transaction));
        try {
            transaction.execute(definition);
        } catch (SQLException e) {
            if (e.getErrorCode() != MysqlErrorNumbers.ER_TOO_BIG_ROWSIZE) {
                throw e;
            }
            // Hundreds of text columns could overflow a page. Most rows do not, and one that does is refused.
            transaction.execute("SET SESSION innodb_strict_mode = OFF");
            transaction.execute(definition);
            transaction.execute("SET SESSION innodb_strict_mode = DEFAULT");
        }
    }

    private String definition(ServerProduct product, boolean numbered) {
        StringJoiner parts = new StringJoiner(", ");
        for (Field field : table.schema().fields()) {
            parts.add(columnDefinition(field, product));
        }
        if (hashed) {
            parts.add(KeyHash.definition(table)).add("PRIMARY KEY (" + KeyHash.COLUMN + ")");
        } else if (!table.key().isEmpty()) {
            parts.add("PRIMARY KEY (" + SqlText.quote(table.key()) + ")");
        } else if (numbered) {
            parts.add(RowNumber.DEFINITION);
        }
        return "CREATE TABLE IF NOT EXISTS " + SqlText.quote(table.name()) + " (" + parts
                + ") ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE " + product.exactCollation();
    }

    /** Text names its character set, since a column may be added to a table that has another. */
    String columnDefinition(Field field, ServerProduct product) {
        String mark = MARKS.get(field.type());
        return SqlText.quote(field.name()) + " " + typeOf(field)
                + (field.type().isTextOrJson() ? " CHARACTER SET utf8mb4 COLLATE " + product.exactCollation() : "")
                + (field.nullable() ? " NULL" : " NOT NULL")
                + (mark == null ? "" : " COMMENT '" + mark + "'");
    }

    private String typeOf(Field field) {
        Type type = field.type();
        return switch (type.kind()) {
            case BOOLEAN -> "BOOLEAN";
            case INT -> "INT";
            case BIGINT -> "BIGINT";
            case DECIMAL -> "DECIMAL(" + type.precision() + "," + type.scale() + ")";
            case DOUBLE -> "DOUBLE";
            case VARCHAR -> outOfRow.contains(field) ? "MEDIUMTEXT" : "VARCHAR(" + type.precision() + ")";
            case TEXT -> "MEDIUMTEXT";
            case BYTES -> "MEDIUMBLOB";
            case DATE -> "DATE";
            case TIMESTAMP -> "DATETIME(6)";
            // TIMESTAMP ends in 2038.
            case INSTANT -> "DATETIME(6)";
            // MySQL's JSON would round long numbers to doubles, and put members in another order.
            case JSON -> "MEDIUMTEXT";
        };
    }

    private static boolean canBePrimary(Schema key) {
        return key.size() > 0
                && key.size() <= MOST_KEY_COLUMNS
                && key.fields().stream().noneMatch(field -> field.nullable() || isUnbounded(field.type()))
                && key.fields().stream()
                                .mapToLong(field -> mostBytes(field.type()))
                                .sum()
                        <= MOST_KEY_BYTES;
    }

    private long total(ToLongFunction<Field> bytes) {
        return table.schema().fields().stream().mapToLong(bytes).sum();
    }

    private long rowBytes(Field field) {
        return isUnbounded(field.type()) || outOfRow.contains(field) ? TEXT_ROW_BYTES : mostBytes(field.type());
    }

    private long pageBytes(Field field) {
        boolean mayLeave = isUnbounded(field.type())
                || outOfRow.contains(field)
                || mostBytes(field.type()) > LONGEST_ALWAYS_IN_PAGE;
        return mayLeave ? OFF_PAGE_BYTES : mostBytes(field.type());
    }

    private static boolean isUnbounded(Type type) {
        return type.isVariableWidth() && type.kind() != Type.Kind.VARCHAR;
    }

    private static long mostBytes(Type type) {
        return switch (type.kind()) {
            case VARCHAR -> (long) type.precision() * BYTES_PER_CHARACTER + Short.BYTES;
            case DECIMAL -> type.precision() / 2 + 2;
            default -> Long.BYTES;
        };
    }
}
