package dev.freshet.warehouse.jdbc.duckdb;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.freshet.records.Messages;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.duckdb.DuckDBDriver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The format of the warehouse's file. Left alone, DuckDB 2 writes one that no DuckDB 1 can read, and that is what most
 * users' tools have.
 */
final class StorageFormat {
    /** The oldest DuckDB that can open a file which Freshet creates. */
    static final String VERSION = "v1.5.0";

    private static final Logger LOG = LoggerFactory.getLogger(StorageFormat.class);

    private StorageFormat() {}

    static boolean needsDuckDb2(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT 1 FROM duckdb_databases()"
                        + " WHERE database_name = current_database() AND tags['storage_version'] >= 'v2'")) {
            return row.next();
        }
    }

    /**
     * Rewrites a file that is closed. DuckDB cannot do that in place, so a complete copy takes the file's name. A crash
     * or a failure before that moment leaves the file as it was, and it serves Freshet just as well.
     */
    static void convert(Path file) {
        String name = Messages.printable(file.toString());
        LOG.info("rewriting {} once, so that DuckDB {} and later can open it", name, VERSION);
        try {
            replaceByCopy(file.toRealPath());
        } catch (IOException e) {
            warn(name, Messages.reason(e));
        } catch (SQLException e) {
            warn(name, WarehouseDatabase.reason(e));
        }
    }

    private static void replaceByCopy(Path file) throws IOException, SQLException {
        if (Files.exists(file.resolveSibling(file.getFileName() + ".wal"))) {
            throw new IOException("it has a write-ahead log, which would not fit the copy");
        }
        Path work = file.resolveSibling(file.getFileName() + ".converting");
        Path copy = work.resolve("copy.duckdb");
        DurableFiles.deleteTree(work);
        Files.createDirectory(work);
        Properties options = new Properties();
        options.setProperty("temp_directory", work.resolve("spill").toString());
        options.setProperty("autoinstall_known_extensions", "false");
        try (Connection connection = new DuckDBDriver().connect(DuckDatabase.SCHEME, options);
                Statement statement = connection.createStatement()) {
            // The original stays attached until it is replaced, because its lock keeps writers out.
            statement.execute("ATTACH " + DuckTables.literal(file.toString()) + " AS original (READ_ONLY)");
            statement.execute("ATTACH " + DuckTables.literal(copy.toString()) + " AS converted (STORAGE_VERSION '"
                    + VERSION + "')");
            statement.execute("COPY FROM DATABASE original TO converted");
            statement.execute("CHECKPOINT converted");
            statement.execute("DETACH converted");
            Files.setPosixFilePermissions(copy, Files.getPosixFilePermissions(file));
            Files.move(copy, file, ATOMIC_MOVE);
            DurableFiles.syncFolder(file.resolve("..").normalize());
        } finally {
            DurableFiles.deleteTree(work);
        }
    }

    private static void warn(String name, String reason) {
        LOG.warn("{} stays in a format that only DuckDB 2 can open; the next start tries again: {}", name, reason);
    }
}
