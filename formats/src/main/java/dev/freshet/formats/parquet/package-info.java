/**
 * Parquet files, which DuckDB decodes and encodes.
 *
 * <p>A {@code ParquetFile} presents its rows as a stream of records, and a {@code ParquetLayout} splits those into cells.
 * So positions, hashes, rejects and the reading of values are the same as for text. DuckDB is loaded only once a Parquet
 * file is opened.
 */
@NullMarked
package dev.freshet.formats.parquet;

import org.jspecify.annotations.NullMarked;
