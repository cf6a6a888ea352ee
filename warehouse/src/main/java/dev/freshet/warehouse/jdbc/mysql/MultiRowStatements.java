package dev.freshet.warehouse.jdbc.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.jdbc.JdbcConnection;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.RowPack;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.RowTooLargeException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.BiConsumer;

/** Runs one statement for many rows, or as many as it takes to stay within the server's {@code max_allowed_packet}. */
record MultiRowStatements(String head, String separator, String tail, int mostRows) {
    /** Writes what a statement says of one row. */
    interface RowText {
        void write(int row, ByteWriter out);
    }

    /** Sends one statement. */
    interface Execution {
        void run(Statement statement, String sql) throws SQLException;
    }

    static final Execution UPDATE = (statement, sql) -> {
        statement.executeLargeUpdate(sql);
        MysqlErrors.requireNoWarning(statement);
    };

    /** The server parses a statement whole before it writes, and is no faster for larger ones than this. */
    private static final int TARGET_BYTES = 256 << 10;

    private static final int PROTOCOL_BYTES = 64;

    /** For a statement that is no list of its rows: runs one for each slice that is short enough. */
    static void runInSlices(
            JdbcTransaction transaction,
            RowPack rows,
            int mostRows,
            BiConsumer<RowPack, ByteWriter> text,
            Execution execution)
            throws SQLException {
        int roomBytes = packetBytes(transaction);
        ByteWriter sql = new ByteWriter();
        try (Statement statement = transaction.statement()) {
            for (int from = 0, count = mostRows; from < rows.size(); ) {
                RowPack slice = rows.slice(from, Math.min(rows.size(), from + count));
                text.accept(slice, sql.clear());
                if (slice.size() > 1 && sql.size() > Math.min(TARGET_BYTES, roomBytes)) {
                    count = slice.size() / 2;
                } else if (sql.size() > roomBytes) {
                    throw new RowTooLargeException(sql.size(), roomBytes);
                } else {
                    execution.run(statement, sql.toString());
                    from += slice.size();
                }
            }
        }
    }

    /** The most that one statement may hold. The driver read the limit when it connected. */
    static int packetBytes(JdbcTransaction transaction) throws SQLException {
        JdbcConnection connection = transaction.connection().unwrap(JdbcConnection.class);
        return connection
                        .getPropertySet()
                        .getIntegerProperty(PropertyKey.maxAllowedPacket)
                        .getValue()
                - PROTOCOL_BYTES;
    }

    void run(JdbcTransaction transaction, int rows, RowText text) throws SQLException {
        run(transaction, rows, text, UPDATE);
    }

    void run(JdbcTransaction transaction, int rows, RowText text, Execution execution) throws SQLException {
        byte[] between = separator.getBytes(UTF_8);
        ByteWriter sql = new ByteWriter().write(head);
        int headBytes = sql.size();
        int roomBytes = packetBytes(transaction) - headBytes - tail.getBytes(UTF_8).length;
        int fullBytes = headBytes + Math.min(TARGET_BYTES, roomBytes);
        try (Statement statement = transaction.statement()) {
            for (int row = 0; row < rows; ) {
                sql.truncate(headBytes);
                text.write(row++, sql);
                if (sql.size() - headBytes > roomBytes) {
                    throw new RowTooLargeException(sql.size() - headBytes, roomBytes);
                }
                for (int held = 1; row < rows && held < mostRows; row++, held++) {
                    int before = sql.size();
                    text.write(row, sql.write(between));
                    if (sql.size() > fullBytes) {
                        sql.truncate(before);
                        break;
                    }
                }
                execution.run(statement, sql.write(tail).toString());
            }
        }
    }
}
