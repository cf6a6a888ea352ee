package dev.freshet.warehouse;

import java.util.Map;

/**
 * A warehouse's views, and its record of how fresh everything is. Any thread may call it, every call may be repeated,
 * and a failure is a {@link WarehouseException}.
 */
public interface WarehouseViews {
    /**
     * Makes a view equal to its SQL over one committed state of its inputs, no older than the call. Readers see the view
     * as it was or as it becomes, and no commit waits for it. A view that fails is a halt, and stays as it was.
     *
     * @return false if the view is known to have been up to date already
     */
    boolean refresh(RefreshRequest refresh);

    /**
     * Records, for each named table or view, how fresh it is. The record of one that is not named stays, unless
     * the pipeline no longer has its table.
     */
    void publish(Map<String, Freshness> freshness);
}
