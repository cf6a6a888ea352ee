package dev.freshet.warehouse.jdbc.mysql;

import com.mysql.cj.exceptions.MysqlErrorNumbers;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Asks the server what the user may do, by preparing statements that are never run. So roles and patterns count too. */
final class PrivilegeProbe {
    private static final Set<Integer> DENIALS = Set.of(
            MysqlErrorNumbers.ER_DBACCESS_DENIED_ERROR,
            MysqlErrorNumbers.ER_TABLEACCESS_DENIED_ERROR,
            MysqlErrorNumbers.ER_COLUMNACCESS_DENIED_ERROR);

    private PrivilegeProbe() {}

    static List<String> lacking(JdbcTransaction transaction, TableSpec table, boolean exists) throws SQLException {
        String name = SqlText.quote(table.name());
        String column = SqlText.quote(table.schema().field(0).name());
        List<String> statements = new ArrayList<>(List.of(
                "SELECT " + column + " FROM " + name, "INSERT INTO " + name + " (" + column + ") VALUES (NULL)"));
        if (table.writes() != TableSpec.Writes.APPENDS) {
            statements.addAll(List.of("UPDATE " + name + " SET " + column + " = NULL", "DELETE FROM " + name));
        }
        if (!exists) {
            statements.add("CREATE TABLE " + name + " (n INT)");
        }
        List<String> lacking = new ArrayList<>();
        for (String statement : statements) {
            if (isDenied(transaction, statement)) {
                lacking.add(statement.substring(0, statement.indexOf(' ')));
            }
        }
        return lacking;
    }

    /**
     * Whether the catalog is sure to show this user the table's triggers. No statement that needs {@code TRIGGER} can be
     * prepared, so this reads the grants, and one that comes by a role or a pattern does not count.
     */
    static boolean seesTriggers(JdbcTransaction transaction, String table) throws SQLException {
        String granted =
                " WHERE privilege_type = 'TRIGGER' AND " + exactly("REPLACE(grantee, '\\'', '')", "CURRENT_USER()");
        String inThisSchema = granted + " AND " + exactly("REPLACE(table_schema, '\\\\', '')", "DATABASE()");
        return transaction.any("SELECT 1 FROM information_schema.schema_privileges" + inThisSchema)
                || transaction.any(
                        "SELECT 1 FROM information_schema.table_privileges" + inThisSchema + " AND "
                                + exactly("table_name", "?"),
                        table)
                || (transaction.any("SELECT 1 FROM information_schema.user_privileges" + granted)
                        && !SessionVariables.isOn(transaction, "partial_revokes"));
    }

    private static String exactly(String left, String right) {
        return "CAST(" + left + " AS BINARY) = CAST(" + right + " AS BINARY)";
    }

    /** Any other failure, such as a table that is not there yet, comes after the check of privileges. */
    private static boolean isDenied(JdbcTransaction transaction, String statement) throws SQLException {
        try {
            transaction.update("PREPARE freshet_probe FROM ?", statement);
            transaction.execute("DEALLOCATE PREPARE freshet_probe");
            return false;
        } catch (SQLException e) {
            if (MysqlErrors.classify(e) == WarehouseDatabase.Trouble.OUTAGE) {
                throw e;
            }
            return DENIALS.contains(e.getErrorCode());
        }
    }
}
