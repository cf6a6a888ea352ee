package dev.freshet.engine.flow.driver;

import dev.freshet.engine.expr.Casts;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.state.HeapStateStore;
import dev.freshet.engine.state.KeyCounts;
import dev.freshet.engine.state.State;
import dev.freshet.engine.state.StateStore;
import dev.freshet.engine.step.Moment;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.records.block.Reject;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** One step and its state outside any flow, for a change of plan or the Flink runner. One thread uses it. */
public final class StoredStep {
    /** Far above what the log entry at the same position can have used. */
    private static final int FIRST_REJECT_NUMBER = 1 << 30;

    private static final int PACK_ROWS = 4_096;

    private final PlanNode node;
    private final StateStore store;
    private final ZoneId zone;

    public StoredStep(PlanNode node, StateStore store, ZoneId zone) {
        this.node = node;
        this.store = store;
        this.zone = zone;
    }

    public static State sharedState(StateStore store, String name) {
        return store.open("/" + name);
    }

    public Operator newOperator() {
        return node.blueprint().newOperator(context(store));
    }

    /** A run whose rejects stand afterwards, as a flow's do. */
    public StepRun keepingRejects(Moment moment, Consumer<RowPack> results) {
        return keepingRejects(PACK_ROWS, results, reject -> {}).begin(moment, FIRST_REJECT_NUMBER);
    }

    /** The same for a caller that {@linkplain StepRun#begin begins} each position itself, and reports the rejects. */
    public StepRun keepingRejects(int packSize, Consumer<RowPack> results, Consumer<Reject> rejects) {
        OutputCollector collector = new OutputCollector(node, packSize);
        OperatorContext context = new NodeContext(node, packSize, store);
        Operator keeper =
                new RejectTrackingOperator(node, node.blueprint().newOperator(context), collector, context, zone);
        return new StepRun(new OperatorDriver(keeper, collector), results, rejects);
    }

    /** A run that only shows its rejects to the caller. */
    public StepRun showingRejects(Moment moment, Consumer<RowPack> results, Consumer<Reject> rejects) {
        return new StepRun(new OperatorDriver(newOperator(), new OutputCollector(node, PACK_ROWS)), results, rejects)
                .begin(moment, FIRST_REJECT_NUMBER);
    }

    /** Empties the operator's own states. Those that it shares stay. */
    public void forgetState() {
        forget(context -> node.blueprint().newOperator(context));
    }

    public void forgetRejects() {
        forget(context -> new StandingRejects(node.name(), context));
    }

    public void noteEditedRules() {
        standing().noteEditedRules();
    }

    public long openRejects() {
        long[] count = {0};
        standing().forEach(reject -> count[0] += reject.report().status() == Reject.Status.OPEN ? 1 : 0);
        return count[0];
    }

    /**
     * A sieve for one pass over an input's current rows, which takes out those that stand rejected here.
     *
     * @param columns those that the rows will have values in, by which they are compared
     * @param scratch an empty state
     */
    public UnaryOperator<RowPack> withoutRejected(int port, List<String> columns, State scratch) {
        Schema input = node.input(port).shape().schema();
        int[] compared = input.indexesOf(columns);
        KeyCounts rejected = new KeyCounts(scratch);
        StandingRejects standing = standing();
        standing.forEach(reject -> {
            if (reject.values().length > 0 && reject.port() == port) {
                PackBuilder row = new PackBuilder(standing.schemaOf(reject), 1);
                RowCodec.read(
                        new ByteReader(reject.values()), row, 0, row.schema().size());
                row.endRow();
                rejected.add(bytes(Casts.conform(row.build(), input, zone).columns(compared), 0), 1);
            }
        });
        return rows -> {
            Column[] values = rows.columns(compared);
            int[] kept = new int[rows.size()];
            int count = 0;
            for (int row = 0; row < rows.size(); row++) {
                byte[] identity = bytes(values, row);
                if (rejected.get(identity) == 0) {
                    kept[count++] = row;
                } else {
                    rejected.add(identity, -1);
                }
            }
            return rows.select(Arrays.copyOf(kept, count));
        };
    }

    /** Only by opening its states does an operator tell their names. */
    private void forget(Consumer<OperatorContext> opening) {
        List<String> names = new ArrayList<>();
        StateStore empty = new HeapStateStore();
        opening.accept(context(name -> {
            names.add(name);
            return empty.open(name);
        }));
        names.stream()
                .filter(name -> name.startsWith(node.name() + "/"))
                .map(store::open)
                .forEach(State::clear);
    }

    private StandingRejects standing() {
        return new StandingRejects(node.name(), context(store));
    }

    private OperatorContext context(StateStore states) {
        return new NodeContext(node, PACK_ROWS, states);
    }

    private static byte[] bytes(Column[] columns, int row) {
        return RowCodec.write(columns, row, new ByteWriter()).toByteArray();
    }
}
