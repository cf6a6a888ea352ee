/**
 * The commands that look at a running service: {@code status}, {@code top} and {@code tap}. {@code ReportText} lays
 * its report out for a terminal.
 */
@NullMarked
package dev.freshet.cli.watch;

import org.jspecify.annotations.NullMarked;
