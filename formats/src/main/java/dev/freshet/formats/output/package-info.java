/** Writes row packs to a stream: as a table for terminals, as CSV or as JSON. */
@NullMarked
package dev.freshet.formats.output;

import org.jspecify.annotations.NullMarked;
