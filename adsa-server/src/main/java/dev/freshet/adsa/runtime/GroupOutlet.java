package dev.freshet.adsa.runtime;

import dev.freshet.engine.flow.FlowOutlet;
import dev.freshet.engine.step.Moment;
import dev.freshet.records.block.Origins;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;
import dev.freshet.warehouse.load.LoadIntake;
import org.jspecify.annotations.Nullable;

/** Passes the flow's results to a group's loader. While the log is replayed, it withholds what the group already has. */
final class GroupOutlet implements FlowOutlet {
    /** Hears how many rows a position rejected, before the loader can commit it. */
    interface RejectCounts {
        void rejected(long position, long count);
    }

    private final LoadIntake loader;
    private final RejectCounts rejectCounts;
    private final long loadedBeforeStart;
    private @Nullable Moment current;
    private long completed;
    private long rejects;

    GroupOutlet(LoadIntake loader, long startPosition, RejectCounts rejectCounts) {
        this.loader = loader;
        this.rejectCounts = rejectCounts;
        this.loadedBeforeStart = loader.position();
        this.completed = startPosition;
    }

    @Override
    public boolean hasRoom() {
        return loader.hasRoom();
    }

    @Override
    public void begin(Moment moment) {
        current = moment;
    }

    @Override
    public void add(String table, RowPack rows) {
        if (isNew()) {
            loader.add(table, rows, current == null ? Origins.NONE : current.origins(rows));
        }
    }

    @Override
    public void reject(Reject reject) {
        if (isNew()) {
            loader.reject(reject);
            rejects += reject.isNewAt(completed + 1) ? 1 : 0;
        }
    }

    @Override
    public void complete(Moment moment) {
        if (rejects > 0) {
            rejectCounts.rejected(moment.position(), rejects);
            rejects = 0;
        }
        if (isNew()) {
            loader.complete(moment.position(), moment.stagedMicros(), moment.endsTransaction());
        }
        completed = moment.position();
        current = null;
    }

    private boolean isNew() {
        return completed >= loadedBeforeStart;
    }
}
