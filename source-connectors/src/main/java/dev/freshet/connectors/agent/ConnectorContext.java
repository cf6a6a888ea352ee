package dev.freshet.connectors.agent;

/** What a {@link SourceConnector} is given for one run. It opens feeds, and takes reports of progress. */
public interface ConnectorContext {
    /**
     * Opens a feed, which is closed when the run ends if not before. A token that may write the source may use it.
     *
     * @param name tells the feeds of one source apart, and must be the same in every run
     */
    SourceFeed open(String source, String name) throws InterruptedException;

    /** Says that whatever the source does from now on will arrive. The agent is ready once all connectors have. */
    void started();

    /**
     * Says that everything the source committed before this moment has been given to {@link SourceFeed#send}. The source's
     * tables are never shown as fresher than that, so call it at least once a second, also while the source is idle. It
     * does not wait, and writes nothing to the log.
     *
     * @param nanos by {@link System#nanoTime}, taken before the look at the source that showed its end
     */
    void readThrough(String source, long nanos);

    /**
     * Says why a source makes no progress, as in "its table is being copied". The reason stands until the next {@link
     * #readThrough} of that source. An outage that ends the run is reported without this call.
     */
    void stalled(String source, String reason);

    /** One line that the user should see. */
    void notice(String message);
}
