/**
 * Turns a file into runs of whole records, whatever its format. {@code FileContent} unzips and decodes the bytes, and {@code
 * RecordCutter} cuts them where the format's {@code RecordScanner} says that a record ends.
 */
@NullMarked
package dev.freshet.formats.input;

import org.jspecify.annotations.NullMarked;
