/**
 * Where the fields of a fixed-width record lie, and how COBOL copybooks say so. It is here, and not with the readers
 * of files, because a pipeline's columns may come from a copybook.
 */
@NullMarked
package dev.freshet.records.fixed;

import org.jspecify.annotations.NullMarked;
