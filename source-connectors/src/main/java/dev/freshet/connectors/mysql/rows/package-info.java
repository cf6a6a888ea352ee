/**
 * Decodes rows. {@code RowDecoder} reads a row event by its {@code TableMap}, and {@code BinlogValues} prints each
 * value as the server would. A table's copy leads to the same {@code RowImage}, and {@code RowConverter} takes both
 * from there, so a value cannot depend on the way that it came.
 */
@NullMarked
package dev.freshet.connectors.mysql.rows;

import org.jspecify.annotations.NullMarked;
