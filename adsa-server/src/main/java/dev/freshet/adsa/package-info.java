/**
 * The active data staging area, which is the whole server. A program starts it with {@code FreshetServer}, the only
 * class of this module that is API.
 *
 * <p>The server has two lifetimes. The {@code node} package owns the log, the listeners and HTTP. The {@code
 * runtime} package runs one plan behind the log, and is swapped while the node runs on.
 */
@NullMarked
package dev.freshet.adsa;

import org.jspecify.annotations.NullMarked;
