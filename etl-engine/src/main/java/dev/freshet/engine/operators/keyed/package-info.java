@NullMarked
package dev.freshet.engine.operators.keyed;

import org.jspecify.annotations.NullMarked;
