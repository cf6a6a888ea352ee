/** From a pipeline file to a checked graph of steps with known columns, keys and state. */
@NullMarked
package dev.freshet.engine.plan;

import org.jspecify.annotations.NullMarked;
