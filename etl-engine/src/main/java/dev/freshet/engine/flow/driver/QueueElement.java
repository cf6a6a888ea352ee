package dev.freshet.engine.flow.driver;

import dev.freshet.engine.step.Moment;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;
import java.util.List;

/** What a queue holds. Everything in it belongs to one log position. */
public sealed interface QueueElement {
    Moment moment();

    default int rowCount() {
        return 0;
    }

    record Rows(Moment moment, RowPack rows) implements QueueElement {
        @Override
        public int rowCount() {
            return rows.size();
        }
    }

    /** Rejects ride along with rows, so they reach one commit group, at their position and within the same budget. */
    record Rejects(Moment moment, List<Reject> rejects) implements QueueElement {}

    /** "Complete through this position". Every queue gets one for every position, rows or no rows. */
    record End(Moment moment) implements QueueElement {}
}
