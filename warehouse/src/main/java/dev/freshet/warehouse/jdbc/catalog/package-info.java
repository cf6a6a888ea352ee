@NullMarked
package dev.freshet.warehouse.jdbc.catalog;

import org.jspecify.annotations.NullMarked;
