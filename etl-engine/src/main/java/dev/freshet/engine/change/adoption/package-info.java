@NullMarked
package dev.freshet.engine.change.adoption;

import org.jspecify.annotations.NullMarked;
