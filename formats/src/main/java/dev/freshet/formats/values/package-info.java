/**
 * Turns a record's text into typed values, whatever its format. A format supplies a {@code RecordLayout}, whose {@code
 * RecordSplitter} fills {@code RecordCells}. A {@code ColumnReader} reads plain values in place, and leaves all others to a {@code
 * ValueReader}, which knows the file's {@code ValueSpellings}.
 */
@NullMarked
package dev.freshet.formats.values;

import org.jspecify.annotations.NullMarked;
