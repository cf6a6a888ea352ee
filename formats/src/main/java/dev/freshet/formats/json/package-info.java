/**
 * JSON objects as rows: on lines, in an array, or run together. {@code JsonScanner} finds where each ends, and {@code
 * JsonSplitter} puts its members in the cells that {@code MemberPaths} chooses. For objects that come in
 * messages, {@code JsonSlice} and {@code JsonRowReader} drive the same two.
 */
@NullMarked
package dev.freshet.formats.json;

import org.jspecify.annotations.NullMarked;
