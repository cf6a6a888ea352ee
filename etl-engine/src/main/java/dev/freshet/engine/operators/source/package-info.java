@NullMarked
package dev.freshet.engine.operators.source;

import org.jspecify.annotations.NullMarked;
