/** Row packs: immutable columns of rows, and their forms as bytes, text and Java values. */
@NullMarked
package dev.freshet.records.pack;

import org.jspecify.annotations.NullMarked;
