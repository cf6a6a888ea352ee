package dev.freshet.warehouse.load;

/**
 * How a loader fares.
 *
 * @param error one line for the user; empty while all is well
 */
public record LoadStatus(State state, String error) {
    static final LoadStatus RUNNING = new LoadStatus(State.RUNNING, "");

    /** From best to worst. */
    public enum State {
        RUNNING,
        /** Something is out of reach, and is tried again soon. */
        OUTAGE,
        /** The database refuses the commit until somebody mends the cause. */
        HALTED,
        FAILED
    }

    LoadStatus orWorse(LoadStatus other) {
        return other.state.compareTo(state) > 0 ? other : this;
    }
}
