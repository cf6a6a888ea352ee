@NullMarked
package dev.freshet.warehouse.jdbc.view;

import org.jspecify.annotations.NullMarked;
