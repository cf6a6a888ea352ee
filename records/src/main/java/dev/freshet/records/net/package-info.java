/** Addresses, secrets and TLS, as every listener and every client uses them. */
@NullMarked
package dev.freshet.records.net;

import org.jspecify.annotations.NullMarked;
