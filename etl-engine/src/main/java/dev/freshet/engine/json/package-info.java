/** Finds the parts of stored JSON values, for the JSON functions and for {@code unnest}. */
@NullMarked
package dev.freshet.engine.json;

import org.jspecify.annotations.NullMarked;
