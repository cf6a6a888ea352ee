/** A plan run offline: changes in, each table's final rows out, with blocking operators where they are allowed. */
@NullMarked
package dev.freshet.engine.batch;

import org.jspecify.annotations.NullMarked;
