/**
 * Reads CSV, TSV, JSON and fixed-width records as people and programs save them. Start at {@link dev.freshet.formats.ChangeReader}.
 *
 * <pre>
 * file --Content--> bytes --RecordCutter--> chunks --Splitter--> cells --RowReader--> changes
 *      \_____________ one thread ______________/   \____________ any thread ____________/
 * </pre>
 *
 * How the file is written, its {@code FileLayout}, is found out once, from a sample of its start. Each format
 * has a package that supplies its scanner and its splitter; {@code input} and {@code values} serve them all.
 */
@NullMarked
package dev.freshet.formats;

import org.jspecify.annotations.NullMarked;
