/**
 * Reads the binlog. {@code BinlogStream} receives each {@code BinlogEvent} over a {@code DumpConnection}.
 * {@code OpenTransaction} and {@code XaTransactions} hold events back until they commit.
 *
 * <p>The catalog may be far ahead of the reader. {@code DdlLookahead} finds the statements in between, and
 * {@code PositionedCatalog} ties a description to a position. With these, {@code LayoutTracker} checks every table map
 * against the columns that were true there.
 */
@NullMarked
package dev.freshet.connectors.mysql.binlog;

import org.jspecify.annotations.NullMarked;
