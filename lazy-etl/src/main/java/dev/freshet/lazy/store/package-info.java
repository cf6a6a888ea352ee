/**
 * What is kept in DuckDB between queries: the list of files, their records' metadata, and the cache of their data.
 *
 * <p>{@code LazyStore} is the entry point. Its {@code MetadataCatalog} compares a {@code FileListing} with the
 * {@code FileRegistry}, has {@code MetadataLoader} read what is new, and keeps the {@code FormatTables} that users
 * query. For each query the store finds the {@code NeededRecords}, admits them to the {@code RecordCache} if they fit,
 * and returns the {@code QueryData}. All rows enter the {@code StoreDatabase} through a {@code VirtualTable}, which
 * DuckDB's threads read in parallel.
 */
@NullMarked
package dev.freshet.lazy.store;

import org.jspecify.annotations.NullMarked;
