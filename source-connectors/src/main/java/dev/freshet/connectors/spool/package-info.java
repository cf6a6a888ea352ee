/** Ships the spools that legacy programs write through the C library. Their bytes are drawn in {@code freshet.c}. */
@NullMarked
package dev.freshet.connectors.spool;

import org.jspecify.annotations.NullMarked;
