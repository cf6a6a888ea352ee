/**
 * Copies tables of MySQL and MariaDB, and follows them in the binlog. Start at {@link
 * dev.freshet.connectors.mysql.ReplicationRun}.
 *
 * <p>The {@code BinlogReader} cuts the {@code BinlogStream} into transactions, and gives those that commit to each {@code
 * FollowedTable}. A table's {@code LayoutTracker} checks every table map against the columns recorded for that position. A
 * table that it cannot vouch for is in doubt, and a {@code TableCopy} reads it again. The {@code ChangeDispatcher} sends the changes
 * with a {@code BinlogCursor}.
 *
 * <p>Both ways in lead to a {@link dev.freshet.connectors.mysql.rows.RowImage}, and one converter takes it from there, so a
 * value cannot depend on the way that it came.
 */
@NullMarked
package dev.freshet.connectors.mysql;

import org.jspecify.annotations.NullMarked;
