/** Exactly once, shown with real processes that are killed at random. */
@NullMarked
package dev.freshet.experiments.chaos;

import org.jspecify.annotations.NullMarked;
