/**
 * What differs from one database to the next, and the parts that the dialects share.
 *
 * <p>A {@link WarehouseDialect} opens a {@link WarehouseDatabase}. That describes each table as a {@link StoredTable}, writes it through a {@link DialectWriter} and changes it through {@link TableAlterations}. {@link SqlSyntax} and {@link ViewDialect} spell the pieces that the shared statements need. To add a database, implement these, and name the dialect in {@code META-INF/services}.
 */
@NullMarked
package dev.freshet.warehouse.jdbc.dialect;

import org.jspecify.annotations.NullMarked;
