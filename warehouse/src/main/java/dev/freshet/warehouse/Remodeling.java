package dev.freshet.warehouse;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The work on a warehouse beside the commits: what a change of plan, a reconciliation, an adoption and the recovery of a
 * lost data folder need. It is done on the database itself or through its table services. After a crash it may all be
 * done again.
 */
public interface Remodeling extends AutoCloseable {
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
            List<String> restartedSteps) {
        public static Settlement read(ByteReader in) {
            String logId = in.readString();
            long position = in.readLong();
            Map<String, String> groups = new LinkedHashMap<>();
            for (int left = in.readCount(in.remaining(), "tables"); left > 0; left--) {
                groups.put(in.readString(), in.readString());
            }
            return new Settlement(
                    logId,
                    position,
                    groups,
                    in.readList(ByteReader::readString),
                    in.readList(ByteReader::readString),
                    in.readList(ByteReader::readString));
        }

        /** A data folder stores these bytes, so their layout cannot change without a new version there. */
        public ByteWriter write(ByteWriter out) {
            out.writeString(logId).writeLong(position).writeUnsigned(groupsByTable.size());
            groupsByTable.forEach((table, group) -> out.writeString(table).writeString(group));
            return out.writeList(retiredGroups, ByteWriter::writeString)
                    .writeList(shadowed, ByteWriter::writeString)
                    .writeList(restartedSteps, ByteWriter::writeString);
        }
    }

    /** False too for a table that does not exist. */
    boolean holdsRows(TableSpec table);

    /** Gives the table's rows as they were at one instant before the first are given. The types are the database's. */
    void read(TableSpec table, Consumer<RowPack> sink);

    /** Lets writes find by their keys the rows that were inserted or changed by hand. Loading must stand still. */
    void restoreKeys(TableSpec table);

    /** Lets loading go on although the table has been emptied or dropped, since it is about to be filled anew. */
    void excuseLoss(TableSpec table);

    /**
     * Creates an empty shadow: a table that no reader knows of, which is filled and then takes this one's place. It
     * fails if that would lose something that is not the pipeline's.
     *
     * @param before what the old plan wrote there
     * @param keepsDefinition whether the table that is there, with its indexes, can serve as a model
     * @param asked whether the operator has named the table
     */
    void createShadow(TableSpec table, Optional<TableSpec> before, boolean keepsDefinition, boolean asked);

    /** Writes parts of a table to its shadow, in one transaction. They may be read more than once. */
    void fillShadow(TableSpec table, Iterable<Part> parts);

    void dropShadow(String table);

    /** Adds and widens columns, which the old plan can live with, and fails if the table does not fit even so. */
    void alter(TableSpec before, TableSpec after);

    /** Fails where a start would, over a table that the pipeline has not written so far. */
    void validateNew(TableSpec table);

    void settle(Settlement settlement);

    /** Where each group stands, in the order of their names; none if the pipeline has never been here. */
    List<Claim> claims();

    /** Frees the pipeline's tables for another log, unless the groups have moved since they stood at these claims. */
    void forgetLog(List<Claim> claims);

    /** Records that the rows of these tables are the pipeline's own again. */
    void reclaim(List<String> tables);

    @Override
    void close();
}
