/**
 * What the staging area keeps of one server. A {@code BinlogCursor} holds the place in the binlog and a
 * {@code TableMark} for each table, and {@code CursorLocator} finds the feed under which it is stored.
 */
@NullMarked
package dev.freshet.connectors.mysql.cursor;

import org.jspecify.annotations.NullMarked;
