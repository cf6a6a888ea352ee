package dev.freshet.warehouse;

import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The work on a warehouse that a change of plan needs, beside the commits. Every call may be repeated after a crash. */
public interface Remodeling extends AutoCloseable {
    /** A table that no reader knows of, which is filled and then takes another's place. */
    interface Shadow {
        /** Writes a table's changes, in a transaction of their own. */
        void write(List<RowPack> changes);
    }

    /**
     * What is left to do once a change of plan is in the log.
     *
     * @param position through which all groups are loaded
     * @param groupsByTable of the new plan
     * @param retiredGroups those that only the old plan has
     * @param shadowed the tables that have a shadow
     * @param restartedSteps those whose rejects so far no longer stand
     */
    record Settlement(
            String logId,
            long position,
            Map<String, String> groupsByTable,
            List<String> retiredGroups,
            List<String> shadowed,
            List<String> restartedSteps) {}

    /** False too for a table that does not exist. */
    boolean holdsRows(TableSpec table);

    /** Gives the table's rows as they were at one instant before the first are given. The types are the database's. */
    void read(TableSpec table, Consumer<RowPack> sink);

    /** Lets writes find by their keys the rows that were inserted or changed by hand. Loading must stand still. */
    void restoreKeys(TableSpec table);

    /** Lets loading go on although the table has been emptied or dropped, since it is about to be filled anew. */
    void excuseLoss(TableSpec table);

    /**
     * Starts an empty shadow, unless replacing the table would lose something that is not the pipeline's.
     *
     * @param before what the old plan wrote there
     * @param keepsDefinition whether the table that is there, with its indexes, can serve as a model
     * @param asked whether the operator has named the table
     */
    Shadow shadow(TableSpec table, Optional<TableSpec> before, boolean keepsDefinition, boolean asked);

    void dropShadow(String table);

    /** Adds and widens columns, which the old plan can live with, and fails if the table does not fit even so. */
    void alter(TableSpec before, TableSpec after);

    /** Fails where a start would, over a table that the pipeline has not written so far. */
    void vetNew(TableSpec table);

    void settle(Settlement settlement);

    @Override
    void close();
}
