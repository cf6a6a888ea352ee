@NullMarked
package dev.freshet.engine.expr.syntax;

import org.jspecify.annotations.NullMarked;
