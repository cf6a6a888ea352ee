/**
 * CSV, JSON Lines and copybook files, read as Freshet reads them everywhere else.
 *
 * <p>{@code TextFileFormat} and {@code CopybookFileFormat} treat a whole file as one record, whose data
 * {@code WholeFileRows} reads. {@code SchemaMerger} finds the columns that can hold the data of all the files.
 */
@NullMarked
package dev.freshet.lazy.text;

import org.jspecify.annotations.NullMarked;
