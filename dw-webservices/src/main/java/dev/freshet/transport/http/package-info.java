/**
 * The one HTTP server, which serves the table services, the staging area's routes and the page of {@code lazy}.
 *
 * <p>A feature declares an {@link dev.freshet.transport.http.HttpRoute}, and {@link
 * dev.freshet.transport.http.WebServer} serves a list of them within its {@code ServerLimits}. Each socket has an {@code
 * HttpConnection} on the event loop. It asks the {@code RouteTable} for each request's route, which {@code
 * HttpAdmission} guards, and reads the {@code RequestBody}. {@code HandlerPools} then runs the route's handler on
 * another thread. The handler takes a {@code RouteRequest}, and returns an {@code HttpReply} or throws an {@code
 * HttpRefusal}. A long reply passes through a {@code ReplyStream}.
 */
@NullMarked
package dev.freshet.transport.http;

import org.jspecify.annotations.NullMarked;
