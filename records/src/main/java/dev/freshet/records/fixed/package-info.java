/**
 * Where the fields of a fixed-width record lie. A {@code FixedFormat} has a {@code FixedLayout}, whose fields each have
 * a {@code FieldShape}. These are plain descriptions: the pipeline file's module makes them from copybooks, and the
 * formats module reads files by them.
 */
@NullMarked
package dev.freshet.records.fixed;

import org.jspecify.annotations.NullMarked;
