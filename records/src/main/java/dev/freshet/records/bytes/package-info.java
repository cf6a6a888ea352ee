/** Reading and writing bytes: the ground that every stored and sent format stands on. */
@NullMarked
package dev.freshet.records.bytes;

import org.jspecify.annotations.NullMarked;
