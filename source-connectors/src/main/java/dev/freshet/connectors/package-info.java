/** What reads sources. Each kind of live source has a package below this one, and an entry in {@code ConnectorRegistry}. */
@NullMarked
package dev.freshet.connectors;

import org.jspecify.annotations.NullMarked;
