package dev.freshet.engine.flow;

import dev.freshet.engine.step.Moment;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;

/** Passes everything on to another outlet. A subclass overrides the calls that it wants to see. */
public abstract class ForwardingOutlet implements FlowOutlet {
    private final FlowOutlet next;

    protected ForwardingOutlet(FlowOutlet next) {
        this.next = next;
    }

    @Override
    public boolean hasRoom() {
        return next.hasRoom();
    }

    @Override
    public void begin(Moment moment) {
        next.begin(moment);
    }

    @Override
    public void add(String table, RowPack rows) {
        next.add(table, rows);
    }

    @Override
    public void reject(Reject reject) {
        next.reject(reject);
    }

    @Override
    public void complete(Moment moment) {
        next.complete(moment);
    }
}
