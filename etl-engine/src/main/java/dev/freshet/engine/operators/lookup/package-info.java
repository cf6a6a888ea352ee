@NullMarked
package dev.freshet.engine.operators.lookup;

import org.jspecify.annotations.NullMarked;
