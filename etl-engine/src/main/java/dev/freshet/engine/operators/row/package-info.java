@NullMarked
package dev.freshet.engine.operators.row;

import org.jspecify.annotations.NullMarked;
