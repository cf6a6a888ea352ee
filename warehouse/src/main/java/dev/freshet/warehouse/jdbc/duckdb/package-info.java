/**
 * DuckDB, the embedded warehouse.
 *
 * <p>{@link DuckDialect} opens a {@link DuckDatabase}. {@link DuckTables} defines and inspects tables, {@link DuckWriter} writes them through the Appender, and {@link DuckQueries} decides which queries may run. {@link StorageFormat} keeps the file readable by older versions of DuckDB.
 */
@NullMarked
package dev.freshet.warehouse.jdbc.duckdb;

import org.jspecify.annotations.NullMarked;
