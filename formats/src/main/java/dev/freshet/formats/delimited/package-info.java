/**
 * CSV, TSV, database dumps and reports. {@code CsvDetector} finds the header, and {@code DialectDetector} takes up the
 * settings that the first rows plainly show. {@code DialectAudit} and {@code TotalRowAudit} refuse a file that could be
 * read in two ways.
 */
@NullMarked
package dev.freshet.formats.delimited;

import org.jspecify.annotations.NullMarked;
