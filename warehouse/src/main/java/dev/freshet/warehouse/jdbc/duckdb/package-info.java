/** DuckDB, the embedded warehouse. */
@NullMarked
package dev.freshet.warehouse.jdbc.duckdb;

import org.jspecify.annotations.NullMarked;
