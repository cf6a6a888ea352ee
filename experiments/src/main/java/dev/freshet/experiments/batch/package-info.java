/** Offline runs beside DuckDB: their speed, and inputs far larger than the heap. */
@NullMarked
package dev.freshet.experiments.batch;

import org.jspecify.annotations.NullMarked;
