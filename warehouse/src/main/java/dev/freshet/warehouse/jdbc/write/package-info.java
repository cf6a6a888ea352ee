/**
 * Writes the parts of one transaction, whatever constraints the tables have.
 *
 * <p>{@link ForeignKeyOrder} puts parents before their children, and keeps what must wait as {@link DeferredChanges}. A {@link PartWriter} applies the parts of one table. Where the database refuses a pack, {@link RefusalSearch} finds the rows at fault, and {@link RefusedRows} turns them into rejects if the table allows that.
 */
@NullMarked
package dev.freshet.warehouse.jdbc.write;

import org.jspecify.annotations.NullMarked;
