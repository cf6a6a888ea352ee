/** A running service's report as text for a terminal. */
@NullMarked
package dev.freshet.cli.watch;

import org.jspecify.annotations.NullMarked;
