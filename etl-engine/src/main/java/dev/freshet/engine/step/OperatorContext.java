package dev.freshet.engine.step;

import dev.freshet.engine.state.State;
import dev.freshet.records.type.Schema;

/** What an operator is made with. */
public interface OperatorContext {
    /** The columns that it puts out. */
    Schema schema();

    /** Whether anything reads this output column. If not, the operator may fill it with NULLs and store nothing. */
    boolean isWanted(String column);

    /** The most rows that it should put out at a call. */
    int packSize();

    /** A state of the step's own. The name only tells it from the step's others. */
    State state(String name);

    /** A state that the blueprint {@linkplain Blueprint#shares shares}. */
    State sharedState(String name);
}
