/** Slowly changing dimensions, and the steps that look rows up as they arrive: {@code lookup} and {@code foreign_key}. */
@NullMarked
package dev.freshet.engine.operators.dimension;

import org.jspecify.annotations.NullMarked;
