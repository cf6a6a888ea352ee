package dev.freshet.connectors.mysql;

import static java.util.stream.Collectors.joining;

import dev.freshet.connectors.mysql.rows.RowImage;
import dev.freshet.connectors.mysql.schema.SourceTable;
import dev.freshet.connectors.mysql.schema.TableColumn;
import dev.freshet.connectors.mysql.server.SourceServer;
import dev.freshet.connectors.mysql.server.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * Reads a table in the order of its key, a range at a time. Each range is one short query along the index, which takes
 * no lock and holds no snapshot open. Only the server compares keys, so its collations need not be known here.
 */
final class KeyRanges {
    private static final int FIRST_ROWS = 64;
    private static final int MOST_ROWS = 4_096;
    private static final int MOST_BYTES = 4 << 20;

    /**
     * Some rows that follow each other.
     *
     * @param lastKey what the next range starts after
     * @param isLast whether the table ends with it
     */
    public record Range(List<RowImage> rows, List<byte[]> lastKey, boolean isLast) {}

    private final SourceServer server;
    private int limit = FIRST_ROWS;

    KeyRanges(SourceServer server) {
        this.server = server;
    }

    /** The rows after a key, or from the start for an empty one. The table must have a {@link SourceTable#rangeKey}. */
    Range after(SourceTable table, List<byte[]> key) throws InterruptedException {
        List<TableColumn> columns =
                table.rangeKey().stream().map(table.columns()::get).toList();
        String order =
                columns.stream().map(column -> TableName.quoted(column.name())).collect(joining(", "));
        String where = key.size() == columns.size() ? " WHERE " + isAfter(columns, key) : "";
        Reading reading = new Reading(table);
        server.stream(table.select() + where + " ORDER BY " + order + " LIMIT " + limit, reading);
        List<RowImage> rows = reading.rows;
        boolean isLast = rows.size() < limit && reading.bytes < MOST_BYTES;
        limit = (int) Math.max(1, Math.min(MOST_ROWS, (rows.size() + 1L) * MOST_BYTES / 2 / (reading.bytes + 1)));
        List<byte[]> lastKey = rows.isEmpty()
                ? key
                : table.rangeKey().stream()
                        .map(rows.get(rows.size() - 1)::value)
                        .toList();
        return new Range(rows, lastKey, isLast);
    }

    /** Spelled out, since MySQL does not use an index for {@code (a, b) > (1, 2)}. */
    private static String isAfter(List<TableColumn> columns, List<byte[]> key) {
        StringJoiner cases = new StringJoiner(" OR ");
        StringBuilder equalSoFar = new StringBuilder();
        for (int i = 0; i < columns.size(); i++) {
            String column = TableName.quoted(columns.get(i).name());
            String value = columns.get(i).literal(key.get(i));
            cases.add("(" + equalSoFar + column + " > " + value + ")");
            equalSoFar.append(column).append(" = ").append(value).append(" AND ");
        }
        return cases.toString();
    }

    /** Keeps rows until they are too large together. The next range reads the others again. */
    private static final class Reading implements SourceServer.RowTaker {
        private final SourceTable table;
        private final List<RowImage> rows = new ArrayList<>();
        private long bytes;

        Reading(SourceTable table) {
            this.table = table;
        }

        @Override
        public void take(ResultSet row) throws SQLException {
            if (bytes < MOST_BYTES) {
                RowImage image = RowImage.of(row, table);
                rows.add(image);
                bytes += image.sizeInBytes();
            }
        }
    }
}
