/** What is kept in DuckDB between queries: the list of files, their records' metadata, and the cache. */
@NullMarked
package dev.freshet.lazy.store;

import org.jspecify.annotations.NullMarked;
