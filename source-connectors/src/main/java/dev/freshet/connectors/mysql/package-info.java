/**
 * Copies tables of MySQL and MariaDB, and follows them in the binlog. Start at {@link
 * dev.freshet.connectors.mysql.Replica}.
 *
 * <p>Both ways in lead to a {@link dev.freshet.connectors.mysql.RowImage}, and one converter takes it from there, so a
 * value cannot depend on the way that it came.
 */
@NullMarked
package dev.freshet.connectors.mysql;

import org.jspecify.annotations.NullMarked;
