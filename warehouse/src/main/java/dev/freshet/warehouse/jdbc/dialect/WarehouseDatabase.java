package dev.freshet.warehouse.jdbc.dialect;

import dev.freshet.records.Messages;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.ResultSink;
import java.sql.SQLException;
import java.util.List;

/** An open database, in its own dialect. */
public interface WarehouseDatabase extends AutoCloseable {
    /** What a failure means. */
    enum Trouble {
        /** It passes by itself. */
        OUTAGE,
        /** The database will not have one of the rows. */
        REFUSAL,
        /** Nothing will work until the database is opened again. */
        BROKEN,
        OTHER
    }

    /** The product and where it is, with no secrets. */
    String name();

    /** How rows are written, and why. */
    String writePath();

    JdbcTransaction begin() throws SQLException;

    /** Whether a transaction can take back a failed write and go on. */
    boolean hasSavepoints();

    /** Whether a row can be deleted by the very transaction that has removed the last references to it. */
    boolean seesRemovedReferences();

    SqlSyntax sql();

    String quote(String name);

    boolean exists(JdbcTransaction transaction, String table) throws SQLException;

    /** Creates the table unless it exists. This may commit. */
    void create(JdbcTransaction transaction, TableSpec table) throws SQLException;

    /** Those that the user would need to create the table if it is missing, and to write it. */
    default List<String> lackingPrivileges(JdbcTransaction transaction, TableSpec table) throws SQLException {
        return List.of();
    }

    TableAlterations alterations();

    /** Where a table's rows are found by something that is made of their keys, makes that again. */
    default void restoreKeys(TableSpec table) throws SQLException {}

    /** Reads the definition of a table that exists. */
    StoredTable inspect(JdbcTransaction transaction, TableSpec table) throws SQLException;

    /** The way to write to a table that has no {@linkplain StoredTable#objections objections}. */
    DialectWriter writer(JdbcTransaction transaction, StoredTable table) throws SQLException;

    /** Runs a user's statement, where it can neither change anything nor reach a file. */
    void query(String sql, ResultSink sink) throws SQLException;

    ViewDialect views();

    Trouble classify(SQLException failure);

    /** Whether a query failed because a table, or the database that would hold it, does not exist. */
    boolean isMissingTable(SQLException failure);

    /** Whether a write to one of Freshet's own tables failed because another process got there first. */
    default boolean isLostRace(SQLException failure) {
        return false;
    }

    /** Whether a row was refused because another row has one of its unique values. */
    boolean isDuplicate(SQLException refusal);

    /** Whether a row was refused because its parent is missing, or because it has children. */
    boolean breaksForeignKey(SQLException refusal);

    @Override
    void close();

    /** The database's own words for a failure, on one line. */
    static String reason(SQLException failure) {
        // A pool that waited in vain keeps the reason as the cause.
        SQLException source = failure.getCause() instanceof SQLException cause ? cause : failure;
        String firstParagraph = String.valueOf(source.getMessage()).split("\n\n", 2)[0];
        return Messages.printable(firstParagraph.strip().replace('\n', ' '));
    }
}
