package dev.freshet.connectors.mysql.server;

/** What every connection to a source sets, so that no global setting cuts a result short, changes it or hangs up. */
final class SessionSettings {
    /** A copy or the binlog waits for as long as the staging area holds its senders back. */
    private static final String PATIENCE = "net_write_timeout = 3600, wait_timeout = 86400, lock_wait_timeout = 60";

    private static final String WHOLE_RESULTS = "sql_select_limit = 18446744073709551615, sql_big_selects = 1";
    private static final String PLAIN_MEANING = "time_zone = '+00:00', sql_mode = '', completion_type = 0";
    private static final String MYSQL =
            "max_execution_time = 0 /*!80030 , show_gipk_in_create_table_and_information_schema = ON */";
    private static final String MARIADB =
            "max_statement_time = 0, idle_transaction_timeout = 0, idle_readonly_transaction_timeout = 0";

    private SessionSettings() {}

    static String statement(boolean mariaDb) {
        return "SET " + String.join(", ", PATIENCE, WHOLE_RESULTS, PLAIN_MEANING, mariaDb ? MARIADB : MYSQL);
    }
}
