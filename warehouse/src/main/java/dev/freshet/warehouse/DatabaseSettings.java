package dev.freshet.warehouse;

import dev.freshet.records.net.Secret;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.spec.ViewSpec;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which database to open, and for which tables.
 *
 * @param url a JDBC URL of MySQL, MariaDB or DuckDB; null for the embedded warehouse
 * @param embeddedFile the DuckDB file that serves where there is no URL
 * @param pipeline keeps this pipeline's groups and rejects apart from those of others in the same database
 * @param tables without {@link RejectsTable#TABLE}, which is always there
 * @param views each after those that it reads
 * @param connections how many calls may use a server at once
 */
public record DatabaseSettings(
        @Nullable Secret url,
        @Nullable String user,
        @Nullable Secret password,
        Path embeddedFile,
        String pipeline,
        List<TableSpec> tables,
        List<ViewSpec> views,
        int connections) {
    public DatabaseSettings {
        tables = List.copyOf(tables);
        views = List.copyOf(views);
    }

    /** The same database with other tables and views. */
    public DatabaseSettings holding(List<TableSpec> otherTables, List<ViewSpec> otherViews) {
        return new DatabaseSettings(url, user, password, embeddedFile, pipeline, otherTables, otherViews, connections);
    }
}
