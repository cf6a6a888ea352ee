@NullMarked
package dev.freshet.engine.operators.aggregate.accumulator;

import org.jspecify.annotations.NullMarked;
