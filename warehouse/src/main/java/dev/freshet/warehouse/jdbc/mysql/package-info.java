/**
 * MySQL 8 and MariaDB, both over Connector/J.
 *
 * <p>{@link MysqlDialect} opens a {@link MysqlDatabase}, whose sessions {@link MysqlConnections} sets up. {@link TableLayout} defines new tables, with a {@link KeyHash} or a {@link RowNumber} where their own key cannot be the primary one. {@link MysqlWriter} writes by {@link LoadData} where it can, and otherwise by {@link MultiRowStatements}. {@link MysqlErrors} says what each failure means.
 */
@NullMarked
package dev.freshet.warehouse.jdbc.mysql;

import org.jspecify.annotations.NullMarked;
