package dev.freshet.warehouse.jdbc.mysql;

import com.mysql.cj.exceptions.MysqlErrorNumbers;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Objects;
import java.util.Set;

/** What the servers' errors mean. */
final class MysqlErrors {
    private static final int MARIADB_CONNECTION_KILLED = 1927;

    private static final Set<Integer> OUTAGES = Set.of(
            MysqlErrorNumbers.ER_CON_COUNT_ERROR,
            MysqlErrorNumbers.ER_TOO_MANY_USER_CONNECTIONS,
            MysqlErrorNumbers.ER_USER_LIMIT_REACHED,
            MysqlErrorNumbers.ER_SERVER_SHUTDOWN,
            MysqlErrorNumbers.ER_ERROR_DURING_COMMIT,
            MysqlErrorNumbers.ER_LOCK_WAIT_TIMEOUT,
            MysqlErrorNumbers.ER_LOCK_DEADLOCK,
            MysqlErrorNumbers.ER_QUERY_INTERRUPTED,
            MysqlErrorNumbers.ER_TABLE_DEF_CHANGED,
            MysqlErrorNumbers.ER_CLIENT_INTERACTION_TIMEOUT,
            MARIADB_CONNECTION_KILLED);

    /** Refusals whose SQL state does not say so. */
    private static final Set<Integer> REFUSALS = Set.of(
            MysqlErrorNumbers.ER_TOO_BIG_ROWSIZE,
            MysqlErrorNumbers.WARN_DATA_TRUNCATED,
            MysqlErrorNumbers.ER_TRUNCATED_WRONG_VALUE_FOR_FIELD,
            MysqlErrorNumbers.ER_NO_PARTITION_FOR_GIVEN_VALUE,
            MysqlErrorNumbers.ER_SIGNAL_EXCEPTION,
            MysqlErrorNumbers.ER_CHECK_CONSTRAINT_VIOLATED);

    private static final String CONNECTION_STATE = "08";
    private static final String DATA_STATE = "22";
    private static final String CONSTRAINT_STATE = "23";

    private MysqlErrors() {}

    static WarehouseDatabase.Trouble classify(SQLException failure) {
        String state = Objects.requireNonNullElse(failure.getSQLState(), "");
        if (failure instanceof SQLTransientException
                || failure instanceof SQLRecoverableException
                || state.startsWith(CONNECTION_STATE)
                || OUTAGES.contains(failure.getErrorCode())) {
            return WarehouseDatabase.Trouble.OUTAGE;
        }
        boolean refusal = state.startsWith(DATA_STATE)
                || state.startsWith(CONSTRAINT_STATE)
                || REFUSALS.contains(failure.getErrorCode());
        return refusal ? WarehouseDatabase.Trouble.REFUSAL : WarehouseDatabase.Trouble.OTHER;
    }

    static boolean isDuplicate(SQLException refusal) {
        return refusal.getErrorCode() == MysqlErrorNumbers.ER_DUP_ENTRY
                || refusal.getErrorCode() == MysqlErrorNumbers.ER_DUP_ENTRY_WITH_KEY_NAME;
    }

    /** Whether a foreign key forbids the change, because other rows point at the row as it is. */
    static boolean isReferenced(SQLException refusal) {
        return refusal.getErrorCode() == MysqlErrorNumbers.ER_ROW_IS_REFERENCED
                || refusal.getErrorCode() == MysqlErrorNumbers.ER_ROW_IS_REFERENCED_2;
    }

    static boolean lacksParent(SQLException refusal) {
        return refusal.getErrorCode() == MysqlErrorNumbers.ER_NO_REFERENCED_ROW
                || refusal.getErrorCode() == MysqlErrorNumbers.ER_NO_REFERENCED_ROW_2;
    }

    /** A warning means that a value was changed or a row skipped. Asking costs no round trip when there is none. */
    static void requireNoWarning(Statement statement) throws SQLException {
        SQLWarning warning = statement.getWarnings();
        if (warning != null) {
            throw new SQLDataException(warning.getMessage(), DATA_STATE + "000", warning.getErrorCode());
        }
    }

    static SQLException refusal(String reason) {
        return new SQLDataException(reason, DATA_STATE + "000");
    }
}
