package dev.freshet.warehouse.jdbc.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mysql.cj.MysqlType;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Type;
import dev.freshet.warehouse.ResultSink;
import dev.freshet.warehouse.jdbc.dialect.ResultReader;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs users' queries, and gives booleans and instants back the types that MySQL does not have. */
final class MysqlQueries {
    /** A comment that starts with {@code !} or {@code M!} is code. */
    private static final Pattern READS = Pattern.compile(
            "(?is)(?:[\\s(]|--\\s[^\\n]*+|/\\*(?!M?!)(?>.*?\\*/))*+(select|with|table|values|show|explain|desc|describe)\\b");

    /** Sought even in strings and comments, so that nothing hangs on telling those apart as the server does. */
    private static final Pattern FILES = Pattern.compile("(?i)(?<![a-z_])(outfile|dumpfile|load_file)\\b");

    private record Origin(String table, String column) {
        Origin {
            table = table.toLowerCase(Locale.ROOT);
            column = column.toLowerCase(Locale.ROOT);
        }
    }

    private final Map<Origin, Type> declared = new HashMap<>();

    MysqlQueries(List<TableSpec> tables) {
        for (TableSpec table : tables) {
            table.schema()
                    .fields()
                    .forEach(field -> declared.put(new Origin(table.name(), field.name()), field.type()));
        }
    }

    /** Keeps out what a read-only session lets through: the server's files, and commands such as SET and KILL. */
    static void requireOnlyReads(String sql) throws SQLException {
        Matcher files = FILES.matcher(sql);
        if (!READS.matcher(sql).lookingAt()) {
            throw new SQLException("only one statement is allowed, and it may only read");
        } else if (files.find()) {
            throw new SQLException("only the warehouse's tables can be read, so " + files.group() + " is not allowed");
        }
    }

    /** The connection is not fit for anything else afterwards. */
    void run(Connection connection, String sql, ResultSink sink) throws SQLException {
        try {
            Statement statement = connection.createStatement();
            statement.setEscapeProcessing(false);
            statement.execute("SET SESSION TRANSACTION READ ONLY");
            Map<Origin, Type> known = markedColumns(statement);
            known.putAll(declared);
            // The driver's sign for reading rows as they come.
            statement.setFetchSize(Integer.MIN_VALUE);
            if (!statement.execute(sql)) {
                throw new SQLException("the statement has no result");
            }
            ResultReader.read(statement.getResultSet(), (result, column) -> map(result, column, known), sink);
        } catch (RuntimeException e) {
            // Closing would first read the rest of the result.
            connection.abort(Runnable::run);
            throw e;
        }
    }

    private static Map<Origin, Type> markedColumns(Statement statement) throws SQLException {
        Map<Origin, Type> marked = new HashMap<>();
        try (ResultSet row =
                statement.executeQuery("SELECT table_name, column_name, column_comment FROM information_schema.columns"
                        + " WHERE table_schema = DATABASE() AND column_comment IN ('"
                        + String.join("', '", TableLayout.MARKED_TYPES.keySet()) + "')")) {
            while (row.next()) {
                Type type = TableLayout.MARKED_TYPES.get(row.getString(3));
                // The server also matches a comment that differs in case.
                if (type != null) {
                    marked.put(new Origin(row.getString(1), row.getString(2)), type);
                }
            }
        }
        return marked;
    }

    private static ResultReader.Mapping map(ResultSetMetaData result, int column, Map<Origin, Type> known)
            throws SQLException {
        Type origin = known.get(new Origin(result.getTableName(column), result.getColumnName(column)));
        return switch (MysqlType.getByName(result.getColumnTypeName(column))) {
            case TINYINT, TINYINT_UNSIGNED -> asSent(Type.BOOLEAN.equals(origin) ? Type.BOOLEAN : Type.INT);
            case SMALLINT, SMALLINT_UNSIGNED, MEDIUMINT, MEDIUMINT_UNSIGNED, INT, YEAR -> asSent(Type.INT);
            case INT_UNSIGNED, BIGINT -> asSent(Type.BIGINT);
            case BIGINT_UNSIGNED, DECIMAL, DECIMAL_UNSIGNED -> ResultReader.Mapping.decimal(result.getScale(column));
            case FLOAT, FLOAT_UNSIGNED, DOUBLE, DOUBLE_UNSIGNED -> asSent(Type.DOUBLE);
            case DATE -> asSent(Type.DATE);
            case DATETIME -> asSent(Type.INSTANT.equals(origin) ? Type.INSTANT : Type.TIMESTAMP);
            case TIMESTAMP -> asSent(Type.INSTANT);
            case BIT, BINARY, VARBINARY, TINYBLOB, BLOB, MEDIUMBLOB, LONGBLOB, GEOMETRY -> ResultReader.Mapping.BYTES;
            case JSON -> asSent(Type.JSON);
            default -> asSent(Type.JSON.equals(origin) ? Type.JSON : Type.TEXT);
        };
    }

    /** The server's own text for a value, which the driver would first convert. */
    private static ResultReader.Mapping asSent(Type type) {
        return new ResultReader.Mapping(type, (row, column) -> {
            byte[] text = row.getBytes(column);
            return text == null ? null : new String(text, UTF_8);
        });
    }
}
