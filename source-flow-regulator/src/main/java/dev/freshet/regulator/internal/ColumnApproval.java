package dev.freshet.regulator.internal;

import dev.freshet.records.type.Field;
import java.util.List;
import java.util.Map;

/** Lets a sender see, on each connection and before any block goes, under which plan the staging area runs. */
public interface ColumnApproval {
    /**
     * It runs on the senders' thread, so it must not wait. What it throws ends the sender.
     *
     * @param served the columns of each source that the sender may write
     */
    void require(Map<String, List<Field>> served);
}
