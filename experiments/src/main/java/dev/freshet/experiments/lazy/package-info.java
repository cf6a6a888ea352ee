/** Lazy ETL beside eager loading, on a generated seismic archive. */
@NullMarked
package dev.freshet.experiments.lazy;

import org.jspecify.annotations.NullMarked;
