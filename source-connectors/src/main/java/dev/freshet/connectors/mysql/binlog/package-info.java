@NullMarked
package dev.freshet.connectors.mysql.binlog;

import org.jspecify.annotations.NullMarked;
