package dev.freshet.adsa.log;

/**
 * The bound on the log's size.
 *
 * @param maxBytes the size at which senders are held back, and the most that one transaction may take
 */
public record LogLimits(long maxBytes) {
    public static final LogLimits DEFAULT = new LogLimits(16L << 30);

    public LogLimits {
        if (maxBytes <= 0) {
            throw new IllegalArgumentException("a log needs some room, not " + maxBytes + " bytes");
        }
    }
}
