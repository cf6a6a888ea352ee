/** Loads far larger than the heap, each at two sizes. */
@NullMarked
package dev.freshet.experiments.bounds;

import org.jspecify.annotations.NullMarked;
