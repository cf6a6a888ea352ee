/** Real parts for tests and experiments: database servers, and a network that can be cut. */
@NullMarked
package dev.freshet.testing;

import org.jspecify.annotations.NullMarked;
