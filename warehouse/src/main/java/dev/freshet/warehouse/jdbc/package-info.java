/** The warehouse over JDBC: positions, fences and the one transaction, which are the same in every database. */
@NullMarked
package dev.freshet.warehouse.jdbc;

import org.jspecify.annotations.NullMarked;
