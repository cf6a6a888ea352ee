package dev.freshet.records.spec;

import java.time.Duration;

/**
 * Tables that commit together.
 *
 * @param priority who goes first, highest first, when groups wait for a connection
 * @param every the least time from one commit to the next, unless a full one waits; zero commits as soon as possible
 * @param maxRows the size at which a commit is cut, at the next end of a source transaction
 */
public record GroupSpec(String name, int priority, Duration every, int maxRows) {
    public static final String DEFAULT_NAME = "default";
    public static final int DEFAULT_PRIORITY = 1;
    public static final int DEFAULT_MAX_ROWS = 500_000;

    public static GroupSpec withDefaults(String name) {
        return new GroupSpec(name, DEFAULT_PRIORITY, Duration.ZERO, DEFAULT_MAX_ROWS);
    }
}
