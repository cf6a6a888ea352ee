@NullMarked
package dev.freshet.warehouse.part;

import org.jspecify.annotations.NullMarked;
