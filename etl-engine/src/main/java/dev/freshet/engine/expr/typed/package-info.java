@NullMarked
package dev.freshet.engine.expr.typed;

import org.jspecify.annotations.NullMarked;
