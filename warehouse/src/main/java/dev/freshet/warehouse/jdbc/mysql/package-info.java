/** MySQL 8 and MariaDB, both over Connector/J. */
@NullMarked
package dev.freshet.warehouse.jdbc.mysql;

import org.jspecify.annotations.NullMarked;
