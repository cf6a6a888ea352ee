@NullMarked
package dev.freshet.connectors.mysql.server;

import org.jspecify.annotations.NullMarked;
