/** Sorting and keeping more records than the heap holds, for runs whose input ends. */
@NullMarked
package dev.freshet.engine.sort;

import org.jspecify.annotations.NullMarked;
