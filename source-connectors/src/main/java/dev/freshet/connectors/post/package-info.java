/** Sends the body of a request as one transaction, once for each idempotency key. */
@NullMarked
package dev.freshet.connectors.post;

import org.jspecify.annotations.NullMarked;
