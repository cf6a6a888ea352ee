/**
 * Reads CSV, TSV, JSON Lines and fixed-width records as people save them. Start at {@link dev.freshet.formats.ChangeReader}.
 *
 * <pre>
 * file --Content--> bytes --RecordCutter--> chunks --Splitter--> cells --RowReader--> changes
 *      \_____________ one thread ______________/   \____________ any thread ____________/
 * </pre>
 *
 * How the file is written, its {@code Layout}, is found out once, from a sample of its start.
 */
@NullMarked
package dev.freshet.formats;

import org.jspecify.annotations.NullMarked;
