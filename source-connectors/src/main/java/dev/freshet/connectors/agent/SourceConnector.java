package dev.freshet.connectors.agent;

import dev.freshet.records.FreshetException;
import java.util.List;

/**
 * Follows a source that can be read again. It keeps no position of its own: each run asks a {@link SourceFeed} for the last
 * cursor, and reads on from there.
 */
public interface SourceConnector {
    /** For people, such as {@code sales from logs/*.csv}. */
    String description();

    /** The names of the sources that it follows. */
    List<String> sources();

    /** Whether a source that it reports as stalled will go on with no help, as one does that is being copied. */
    default boolean stallsEndByThemselves() {
        return true;
    }

    /** Throws if the source cannot be followed as it is set up. It is called until it passes, and needs no staging area. */
    default void check() throws InterruptedException {}

    /**
     * Follows the source until the thread is interrupted. After a {@link FreshetException} that is the fault of the
     * environment it is called again; any other ends the agent.
     */
    void follow(ConnectorContext staging) throws InterruptedException;
}
