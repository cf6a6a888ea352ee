@NullMarked
package dev.freshet.engine.expr.functions;

import org.jspecify.annotations.NullMarked;
