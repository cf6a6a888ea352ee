package dev.freshet.connectors.agent;

/** What one run of a {@link Connector} is given. */
public interface Staging {
    /**
     * Opens a feed, which is closed when the run ends if not before. A token that may write the source may use it.
     *
     * @param name tells the feeds of one source apart, and must be the same in every run
     */
    Feed open(String source, String name) throws InterruptedException;

    /** Says that whatever the source does from now on will arrive. The agent is ready once all connectors have. */
    void started();

    /** One line that the user should see. */
    void notice(String message);
}
