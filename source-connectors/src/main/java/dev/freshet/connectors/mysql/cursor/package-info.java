@NullMarked
package dev.freshet.connectors.mysql.cursor;

import org.jspecify.annotations.NullMarked;
