/**
 * The freshet command, which only parses, calls and prints. {@code Freshet} picks the command, and turns a failure
 * into one line and an exit code. The commands lie in the packages below, by subject.
 */
@NullMarked
package dev.freshet.cli;

import org.jspecify.annotations.NullMarked;
