/**
 * The commands that take files: {@code send}, {@code load} and {@code batch}. {@code FileTransfer} shows their
 * progress, and the options say whether a file is a snapshot, or is being sent again.
 */
@NullMarked
package dev.freshet.cli.load;

import org.jspecify.annotations.NullMarked;
