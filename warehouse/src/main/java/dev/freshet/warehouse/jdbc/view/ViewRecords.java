package dev.freshet.warehouse.jdbc.view;

import static java.util.stream.Collectors.joining;

import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.spec.ViewSpec;
import dev.freshet.warehouse.jdbc.catalog.OwnTable;
import dev.freshet.warehouse.jdbc.catalog.WarehouseCatalog;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Which tables are a pipeline's views, and what each was last computed from. */
public final class ViewRecords {
    static final TableSpec TABLE = WarehouseCatalog.own(
            "freshet_views",
            2,
            "pipeline: varchar(64) not null",
            "view_name: varchar(64) not null",
            "definition: varchar(32) not null",
            "log_id: varchar(255) not null",
            "seen_versions: text not null");

    private static final String THIS_VIEW = " WHERE pipeline = ? AND view_name = ?";

    /**
     * What the view's table holds.
     *
     * @param definition empty if the table is Freshet's, but is not to be built on
     * @param seen for a partitioned view, the {@linkplain ChangeMarks versions} of its inputs that it has
     */
    record Entry(String definition, String logId, List<Long> seen) {}

    private final WarehouseDatabase database;
    private final String pipeline;
    private final OwnTable records;

    public ViewRecords(WarehouseDatabase database, String pipeline) {
        this.database = database;
        this.pipeline = pipeline;
        this.records = new OwnTable(database, TABLE);
    }

    void install() throws SQLException {
        records.install();
    }

    /** Waits for a refresh of the view that is in flight. */
    Optional<Entry> lock(JdbcTransaction transaction, String view) throws SQLException {
        return transaction.first(
                "SELECT definition, log_id, seen_versions FROM freshet_views" + THIS_VIEW
                        + database.sql().lockingClause(),
                row -> new Entry(row.getString(1), row.getString(2), numbers(row.getString(3))),
                pipeline,
                view);
    }

    /** Whether some pipeline loads a table of this name. */
    boolean isLoaded(JdbcTransaction transaction, String name) throws SQLException {
        return transaction.any("SELECT 1 FROM freshet_tables WHERE table_name = ?", name);
    }

    /** Reserves the name, before there is a table of it. */
    void enter(JdbcTransaction transaction, String view) throws SQLException {
        transaction.update("INSERT INTO freshet_views VALUES (?, ?, '', '', '')", pipeline, view);
    }

    void update(JdbcTransaction transaction, String view, Entry entry) throws SQLException {
        transaction.update(
                "UPDATE freshet_views SET definition = ?, log_id = ?, seen_versions = ?" + THIS_VIEW,
                entry.definition(),
                entry.logId(),
                entry.seen().stream().map(String::valueOf).collect(joining(" ")),
                pipeline,
                view);
    }

    void invalidate(JdbcTransaction transaction, String view) throws SQLException {
        update(transaction, view, new Entry("", "", List.of()));
    }

    /** Invalidates the views that the pipeline no longer has as they are, since commits will leave no marks for them. */
    public void retireAllBut(JdbcTransaction transaction, Map<String, ViewSpec> views) throws SQLException {
        if (!database.exists(transaction, TABLE.name())) {
            return;
        }
        for (Map.Entry<String, String> recorded : transaction.list(
                "SELECT view_name, definition FROM freshet_views WHERE pipeline = ? AND definition <> ''",
                row -> Map.entry(row.getString(1), row.getString(2)),
                pipeline)) {
            ViewSpec view = views.get(recorded.getKey());
            if (view == null || !view.definition().equals(recorded.getValue())) {
                invalidate(transaction, recorded.getKey());
            }
        }
    }

    private static List<Long> numbers(String text) {
        return Arrays.stream(text.split(" ", -1))
                .filter(number -> number.matches("[0-9]{1,18}"))
                .map(Long::valueOf)
                .toList();
    }
}
