package dev.freshet.warehouse.load;

import java.util.Set;

/** Says when one group may use a connection. A turn lasts for one try at a commit. No method blocks. */
public interface CommitTurns {
    /** For a loader that has the warehouse to itself. */
    CommitTurns ALWAYS = (rows, oldestStagedMicros) -> true;

    /**
     * Whether the group has the turn. If not, it now waits for one, and may ask again as more arrives.
     *
     * @param oldestStagedMicros when the first of what waits was staged
     */
    boolean take(long rows, long oldestStagedMicros);

    /** Names whom to wake when a turn that was waited for has come. */
    default void onTurn(Runnable wake) {}

    /** The size at which a commit should be cut, so that others get their turns. */
    default long mostRows() {
        return Long.MAX_VALUE;
    }

    /** Ends a turn in which these tables were written. */
    default void committed(LoadedCommit commit, Set<String> tables) {}

    /** Ends a turn that has come to nothing, or the wait for one. */
    default void giveUp() {}
}
