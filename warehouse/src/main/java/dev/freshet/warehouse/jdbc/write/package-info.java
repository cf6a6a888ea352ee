@NullMarked
package dev.freshet.warehouse.jdbc.write;

import org.jspecify.annotations.NullMarked;
