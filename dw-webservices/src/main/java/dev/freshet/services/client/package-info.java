/**
 * The client of the web services. {@link dev.freshet.services.client.ServicesClient} and {@code RemoteRemodeling} turn
 * methods into messages, and {@code SoapCaller} sends them through Metro and says which failures are worth a retry.
 *
 * <p>Nothing here may use the server's classes, because the Flink job's jar leaves Netty out.
 */
@NullMarked
package dev.freshet.services.client;

import org.jspecify.annotations.NullMarked;
