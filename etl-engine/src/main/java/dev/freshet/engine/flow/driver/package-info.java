@NullMarked
package dev.freshet.engine.flow.driver;

import org.jspecify.annotations.NullMarked;
