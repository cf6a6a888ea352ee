/** The service over HTTP. A feature adds a {@link dev.freshet.transport.http.HttpRoute} from a file of its own. */
@NullMarked
package dev.freshet.transport.http;

import org.jspecify.annotations.NullMarked;
