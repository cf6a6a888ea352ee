/** Freshet, Flink SQL and the database's own limit, in turn on the same data. */
@NullMarked
package dev.freshet.experiments.speed;

import org.jspecify.annotations.NullMarked;
