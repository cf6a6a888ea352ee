/**
 * Lazy ETL, after Kargın and others (VLDB 2013): the metadata of a folder of files is loaded at once, and their data
 * only when a query needs it.
 *
 * <p>{@link dev.freshet.lazy.LazyRepository} is the entry point, and gives each query to a {@code QueryExecution}. That
 * refreshes the metadata in {@code store}, has {@code plan} write the probes that pick the records which can matter,
 * loads those records, and runs the query in DuckDB. Files are read through the interface in {@code format}, which
 * {@code mseed} and {@code text} implement.
 */
@NullMarked
package dev.freshet.lazy;

import org.jspecify.annotations.NullMarked;
