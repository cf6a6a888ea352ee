/**
 * The options and arguments that several commands share. Each class is mixed into a command, and turns what was
 * typed into an object of the server.
 */
@NullMarked
package dev.freshet.cli.options;

import org.jspecify.annotations.NullMarked;
