package dev.freshet.adsa.runtime;

import java.nio.file.Path;

/**
 * How a plan runs, beyond what its pipeline says.
 *
 * @param folder holds the log, the state and scratch files
 * @param checkedLogEnd where the log ended before it took rows without the warehouse. No group may be beyond that
 */
public record RuntimeSettings(Path folder, Mode mode, long checkedLogEnd) {
    /** Whether somebody is waiting for it to finish. */
    public enum Mode {
        /** It waits out outages and halts, paces its groups, and logs clock ticks for steps that time paces. */
        SERVICE,

        /** It commits at once, fails at a halt or a long outage, and logs no clock ticks. */
        ONE_LOAD
    }
}
