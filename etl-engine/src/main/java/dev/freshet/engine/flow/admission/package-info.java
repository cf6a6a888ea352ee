@NullMarked
package dev.freshet.engine.flow.admission;

import org.jspecify.annotations.NullMarked;
