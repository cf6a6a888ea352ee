/**
 * Freshet's own tables in the warehouse, and the checks on a pipeline's tables.
 *
 * <p>{@link WarehouseCatalog} creates the own tables, and records which pipeline writes which table. {@link PositionRow} holds a group's position and fence, on which exactly-once rests. A {@link WritableTable} is one that was inspected and found to fit. {@link SqlFailures} turns a database's errors into outages, halts and fatal failures.
 */
@NullMarked
package dev.freshet.warehouse.jdbc.catalog;

import org.jspecify.annotations.NullMarked;
