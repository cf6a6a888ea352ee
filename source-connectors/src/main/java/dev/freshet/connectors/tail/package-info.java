/** Follows files as they grow, rotate and arrive. Start at {@link dev.freshet.connectors.tail.FileFollower}. */
@NullMarked
package dev.freshet.connectors.tail;

import org.jspecify.annotations.NullMarked;
