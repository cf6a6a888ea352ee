/** The {@code join} step, and the matching of two inputs' columns that lookups use too. */
@NullMarked
package dev.freshet.engine.operators.join;

import org.jspecify.annotations.NullMarked;
