package dev.freshet.engine.state;

/** All of a flow's state, by name. */
public interface StateStore {
    /** The state of this name, which is empty at first. Asking again gives the same. */
    State open(String name);
}
