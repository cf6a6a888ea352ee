package dev.freshet.transport.http;

import java.time.Duration;

/**
 * What one server's clients may hold, and for how long. A client that overruns a time loses its connection.
 *
 * @param connections more are closed as they come. Each has one request in flight at most
 * @param postThreads how many requests each POST route handles at once
 * @param bodyBytes room for the bodies of all requests together
 * @param headTime for a new connection to send its first request's line and headers
 * @param stallTime for each piece of a body to arrive, and for taking a reply that is not streamed
 * @param bodyTime for a whole body to arrive
 * @param idleTime from a reply until the next request's line and headers have arrived
 */
public record ServerLimits(
        int connections,
        int postThreads,
        int bodyBytes,
        Duration headTime,
        Duration stallTime,
        Duration bodyTime,
        Duration idleTime) {
    /** For the routes of {@code --http}, and for pages. */
    public static final ServerLimits DEFAULT = new ServerLimits(
            256,
            16,
            64 << 20,
            Duration.ofSeconds(10),
            Duration.ofSeconds(10),
            Duration.ofHours(1),
            Duration.ofSeconds(30));
}
