package dev.freshet.warehouse.load;

import dev.freshet.records.block.Origins;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;

/**
 * Where the engine puts one group's output. One thread at a time calls it, in order of position, and only for positions
 * past the group's. No method blocks.
 */
public interface LoadIntake {
    /** The group's position in the warehouse: at first where the claim found it, then where the last commit left it. */
    long position();

    /** Whether more may be added. If not, {@link LoadListener#roomAgain} is called when it may. */
    boolean hasRoom();

    /** The origins are those of the pack's rows, in its order. They name a row that the database refuses. */
    void add(String table, RowPack pack, Origins origins);

    /** For rows that no change in the log has led to. */
    default void add(String table, RowPack pack) {
        add(table, pack, Origins.NONE);
    }

    void reject(Reject reject);

    /**
     * Says that nothing more comes for this position.
     *
     * @param endsTransaction whether no source transaction is open after it, so that a commit may end here
     */
    void complete(long position, long stagedMicros, boolean endsTransaction);

    /** Lets everything through this position, be it here already or not, commit without waiting for {@code every}. */
    void flushThrough(long position);
}
