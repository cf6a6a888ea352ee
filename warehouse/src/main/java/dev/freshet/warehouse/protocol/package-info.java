@NullMarked
package dev.freshet.warehouse.protocol;

import org.jspecify.annotations.NullMarked;
