/** Benchmarks and long experiments. Each is one command of {@code experiments/run}. */
@NullMarked
package dev.freshet.experiments;

import org.jspecify.annotations.NullMarked;
