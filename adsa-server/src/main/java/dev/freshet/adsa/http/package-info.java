/** The service over HTTP. A feature adds a {@link dev.freshet.adsa.http.Route} from a file of its own. */
@NullMarked
package dev.freshet.adsa.http;

import org.jspecify.annotations.NullMarked;
