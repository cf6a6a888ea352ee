@NullMarked
package dev.freshet.connectors.mysql.rows;

import org.jspecify.annotations.NullMarked;
