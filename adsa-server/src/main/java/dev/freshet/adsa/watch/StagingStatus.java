package dev.freshet.adsa.watch;

import dev.freshet.adsa.updates.UpdateStatus;
import dev.freshet.engine.flow.FlowStatistics;
import dev.freshet.warehouse.load.LoadStatus;
import java.util.List;

/**
 * How a staging area fares.
 *
 * @param stagedPosition the newest durable entry of the log
 * @param updates the freshness of each table and view, and the figures of each track
 */
public record StagingStatus(long stagedPosition, List<Group> groups, FlowStatistics flow, UpdateStatus updates) {
    /** A commit group, and the position through which the warehouse has it. */
    public record Group(String name, long position, LoadStatus status) {}

    /** The log entries that the warehouse does not have yet. The two positions are not read at one instant. */
    public long backlog(Group group) {
        return Math.max(0, stagedPosition - group.position());
    }
}
