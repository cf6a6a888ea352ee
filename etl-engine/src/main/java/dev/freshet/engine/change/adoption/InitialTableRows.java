package dev.freshet.engine.change.adoption;

import dev.freshet.engine.flow.FlowOutlet;
import dev.freshet.engine.flow.ForwardingOutlet;
import dev.freshet.engine.flow.driver.StoredStep;
import dev.freshet.engine.state.State;
import dev.freshet.engine.state.StateStore;
import dev.freshet.engine.step.Adopting;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.PackCodec;
import dev.freshet.records.spec.TableSpec;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Hands a commit group the rows that an adoption has made for its tables, as part of the first log position. They lie in
 * the state until then, so they are committed once, like any others.
 *
 * <pre>
 * number (ordered) → pack
 * </pre>
 */
public final class InitialTableRows extends ForwardingOutlet {
    private final StateStore store;
    private final Deque<TableSpec> tables;
    private byte @Nullable [] last;

    /** {@code store} stands at position 0. */
    public InitialTableRows(FlowOutlet outlet, StateStore store, List<TableSpec> tables) {
        super(outlet);
        this.store = store;
        this.tables = new ArrayDeque<>(tables);
    }

    static void keep(StateStore store, TableSpec table, Adopting.Rows rows) {
        State packs = packs(store, table);
        AtomicLong kept = new AtomicLong();
        rows.forEach(pack -> {
            if (!pack.isEmpty()) {
                ByteWriter bytes = new ByteWriter();
                PackCodec.write(pack, bytes);
                packs.put(
                        new ByteWriter()
                                .writeOrderedLong(kept.incrementAndGet())
                                .toByteArray(),
                        bytes.toByteArray());
            }
        });
    }

    /** There is no room for other rows until these have gone. */
    @Override
    public boolean hasRoom() {
        while (!tables.isEmpty() && super.hasRoom()) {
            TableSpec table = tables.element();
            State packs = packs(store, table);
            List<State.Entry> next = packs.scan(new byte[0], last, 1);
            last = next.isEmpty() ? null : next.get(0).key();
            if (last == null) {
                tables.remove();
            } else {
                add(
                        table.name(),
                        PackCodec.read(
                                table.schema(), new ByteReader(next.get(0).value())));
                packs.remove(last);
            }
        }
        return tables.isEmpty() && super.hasRoom();
    }

    private static State packs(StateStore store, TableSpec table) {
        return StoredStep.sharedState(store, "first rows of " + table.name());
    }
}
