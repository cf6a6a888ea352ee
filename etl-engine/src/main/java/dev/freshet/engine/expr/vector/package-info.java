@NullMarked
package dev.freshet.engine.expr.vector;

import org.jspecify.annotations.NullMarked;
