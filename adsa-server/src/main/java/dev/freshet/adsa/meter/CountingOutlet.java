package dev.freshet.adsa.meter;

import dev.freshet.engine.flow.FlowOutlet;
import dev.freshet.engine.flow.ForwardingOutlet;
import dev.freshet.engine.step.Moment;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;

/** Says how many rows each position brings a group, before the loader can commit them. */
final class CountingOutlet extends ForwardingOutlet {
    interface Listener {
        void delivered(long position, long rows);
    }

    private final Listener listener;
    private long rows;

    CountingOutlet(FlowOutlet outlet, Listener listener) {
        super(outlet);
        this.listener = listener;
    }

    @Override
    public void add(String table, RowPack pack) {
        rows += pack.size();
        super.add(table, pack);
    }

    @Override
    public void reject(Reject reject) {
        rows++;
        super.reject(reject);
    }

    @Override
    public void complete(Moment moment) {
        listener.delivered(moment.position(), rows);
        rows = 0;
        super.complete(moment);
    }
}
