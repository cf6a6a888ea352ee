/** What differs from one database to the next, and the parts that the dialects share. */
@NullMarked
package dev.freshet.warehouse.jdbc.dialect;

import org.jspecify.annotations.NullMarked;
