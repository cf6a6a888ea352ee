package dev.freshet.engine.step;

/** What makes a step put out rows. */
public enum Pacing {
    /** Each input row leads to a row, or to a fixed number of them. */
    BY_INPUT,
    /** The passing of time does too. A pipeline with such a step logs clock ticks while it is quiet. */
    BY_TIME,
    /** It depends on the values, as in a filter or a join. */
    IRREGULAR
}
