@NullMarked
package dev.freshet.connectors.mysql.schema;

import org.jspecify.annotations.NullMarked;
