/** The listening socket that every port of Freshet stands on: the port for senders, and those of the HTTP server. */
@NullMarked
package dev.freshet.transport;

import org.jspecify.annotations.NullMarked;
