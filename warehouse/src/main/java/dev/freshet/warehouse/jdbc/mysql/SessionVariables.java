package dev.freshet.warehouse.jdbc.mysql;

import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import java.sql.SQLException;

/** Reads and changes the settings of a transaction's session. */
final class SessionVariables {
    interface Work<T> {
        T run() throws SQLException;
    }

    private SessionVariables() {}

    /** False, too, on a server that has no such variable. */
    static boolean isOn(JdbcTransaction transaction, String variable) throws SQLException {
        return transaction.any("SHOW VARIABLES WHERE variable_name = ? AND value = 'ON'", variable);
    }

    /** Meanwhile no foreign key is checked, and none cascades. */
    static <T> T withoutForeignKeys(JdbcTransaction transaction, Work<T> work) throws SQLException {
        transaction.execute("SET @freshet_checks = @@foreign_key_checks, foreign_key_checks = 0");
        try {
            return work.run();
        } finally {
            transaction.execute("SET foreign_key_checks = @freshet_checks");
        }
    }
}
