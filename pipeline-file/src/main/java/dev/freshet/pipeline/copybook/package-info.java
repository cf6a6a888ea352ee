/**
 * Reads COBOL copybooks, from which a source's columns may come. {@code Copybook} cuts the text into a
 * {@code CopybookSentence} for each {@code CopybookEntry}. {@code PictureClause} and {@code UsageClause} give each
 * field its shape, and {@code FieldPlacement} gives it its offset and its column's name.
 */
@NullMarked
package dev.freshet.pipeline.copybook;

import org.jspecify.annotations.NullMarked;
