/**
 * Copies tables of MySQL and MariaDB, and follows them in the binlog. {@code MySqlConnector} starts a
 * {@code ReplicationRun} for each connection to a server.
 *
 * <p>{@code BinlogReader} cuts the stream into transactions, and gives those that commit to each {@code FollowedTable}.
 * If a table's columns cannot be vouched for, the table is in doubt, and a {@code TableCopy} reads it again while the
 * others flow. {@code ChangeDispatcher} sends the changes of both, each block with its cursor.
 *
 * <p>The packages below build on each other in this order: server, schema, rows, binlog and cursor.
 */
@NullMarked
package dev.freshet.connectors.mysql;

import org.jspecify.annotations.NullMarked;
