/**
 * Talks to a source's server. {@code SourceServer} connects to a {@code ServerAddress} and puts the queries, and
 * {@code ServerChecks} makes sure that its binlog tells every change. {@code ServerCharsets} decodes text as that
 * server would. A {@code BinlogPosition} names a place in its binlog.
 */
@NullMarked
package dev.freshet.connectors.mysql.server;

import org.jspecify.annotations.NullMarked;
