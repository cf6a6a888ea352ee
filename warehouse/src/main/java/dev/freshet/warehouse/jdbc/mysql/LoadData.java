package dev.freshet.warehouse.jdbc.mysql;

import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.conf.RuntimeProperty;
import com.mysql.cj.exceptions.MysqlErrorNumbers;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.JdbcStatement;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import java.io.InputStream;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * {@code LOAD DATA LOCAL} from memory, encoded a chunk at a time while the server works on the chunks before.
 *
 * <p>In this protocol the server names the file that it wants, and may do so in answer to any statement. So connections
 * are opened with no file allowed, and the permission stands only while a stream of rows is in place, which the driver
 * serves whatever name it is asked for.
 */
final class LoadData {
    private static final Logger LOG = LoggerFactory.getLogger(LoadData.class);

    /** Below this, the extra round trip costs more than parsing an {@code INSERT} does. */
    static final int FEWEST_ROWS = 32;

    private static final int MARIADB_LOCAL_INFILE_DISABLED = 4166;
    private static final Set<Integer> DISABLED = Set.of(
            MysqlErrorNumbers.ER_NOT_ALLOWED_COMMAND,
            MysqlErrorNumbers.ER_CLIENT_LOCAL_FILES_DISABLED,
            MARIADB_LOCAL_INFILE_DISABLED);

    private final boolean urlAllows;
    private volatile boolean serverAllows;

    LoadData(boolean urlAllows, boolean serverAllows) {
        this.urlAllows = urlAllows;
        this.serverAllows = serverAllows;
    }

    /** Why this path is closed, if it is. */
    Optional<String> obstacle() {
        if (!urlAllows) {
            return Optional.of("the URL says allowLoadLocalInfile=false");
        }
        return serverAllows ? Optional.empty() : Optional.of("the server has local_infile off");
    }

    /**
     * Loads the rows into the columns of their names, unless this is not the way for them.
     *
     * @param replace whether a row replaces those that it collides with
     * @return false if nothing was written
     */
    boolean tryLoad(JdbcTransaction transaction, String table, RowPack rows, boolean replace) throws SQLException {
        if (rows.size() < FEWEST_ROWS || obstacle().isPresent()) {
            return false;
        }
        // As binary, the server takes bytes as they come instead of parsing each character.
        String sql = "LOAD DATA LOCAL INFILE 'rows' " + (replace ? "REPLACE " : "") + "INTO TABLE " + table
                + " CHARACTER SET binary (" + SqlText.quote(rows.schema().names()) + ")";
        try {
            load(transaction, sql, rows);
            return true;
        } catch (SQLException e) {
            if (!DISABLED.contains(e.getErrorCode())) {
                throw e;
            }
            serverAllows = false;
            LOG.info("The warehouse no longer allows LOAD DATA LOCAL; going on with multi-row INSERT");
            return false;
        }
    }

    private static void load(JdbcTransaction transaction, String sql, RowPack rows) throws SQLException {
        RuntimeProperty<Boolean> allowed = transaction
                .connection()
                .unwrap(JdbcConnection.class)
                .getPropertySet()
                .getBooleanProperty(PropertyKey.allowLoadLocalInfile);
        Lines lines = new Lines(rows, MultiRowStatements.packetBytes(transaction));
        try (Statement statement = transaction.statement()) {
            JdbcStatement driver = statement.unwrap(JdbcStatement.class);
            long written;
            driver.setLocalInfileInputStream(lines);
            allowed.setValue(true);
            try {
                written = statement.executeLargeUpdate(sql);
            } finally {
                allowed.setValue(false);
            }
            driver.setLocalInfileInputStream(null);
            // The server skips and clamps with no more than a warning, and takes a stream's early end for its end.
            MysqlErrors.requireNoWarning(statement);
            if (written < rows.size() || !lines.allRead()) {
                throw MysqlErrors.refusal("the server took only some of " + rows.size() + " rows");
            }
        }
    }

    /** The rows as lines. They end early at one that is too large for a packet, which could not be read back. */
    private static final class Lines extends InputStream {
        private static final int CHUNK_BYTES = 16 << 10;

        private final Column[] columns;
        private final int rows;
        private final int longestLineBytes;
        private final ByteWriter chunk = new ByteWriter(2 * CHUNK_BYTES);
        private int nextRow;
        private int nextByte;

        Lines(RowPack pack, int longestLineBytes) {
            this.columns = pack.columns().toArray(Column[]::new);
            this.rows = pack.size();
            this.longestLineBytes = longestLineBytes;
        }

        boolean allRead() {
            return nextRow == rows && nextByte == chunk.size();
        }

        @Override
        public int read() {
            return hasMore() ? chunk.array()[nextByte++] & 0xFF : -1;
        }

        @Override
        public int read(byte[] target, int offset, int length) {
            if (!hasMore()) {
                return -1;
            }
            int count = Math.min(length, chunk.size() - nextByte);
            System.arraycopy(chunk.array(), nextByte, target, offset, count);
            nextByte += count;
            return count;
        }

        private boolean hasMore() {
            if (nextByte == chunk.size()) {
                nextByte = 0;
                fill(chunk.clear());
            }
            return nextByte < chunk.size();
        }

        private void fill(ByteWriter out) {
            for (; nextRow < rows && out.size() < CHUNK_BYTES; nextRow++) {
                int start = out.size();
                SqlText.writeLine(columns, nextRow, out);
                if (out.size() - start > longestLineBytes) {
                    out.truncate(start);
                    return;
                }
            }
        }
    }
}
