/**
 * A command's surroundings: the {@code Terminal} that it prints to, the {@code StopSignal} that ends it, and its
 * {@code ExitCode}.
 */
@NullMarked
package dev.freshet.cli.console;

import org.jspecify.annotations.NullMarked;
