package dev.freshet.engine.operators.keyed;

import dev.freshet.engine.expr.RowFailures;
import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.operators.join.JoinMatch;
import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Keeping;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.Output;
import dev.freshet.engine.step.Pacing;
import dev.freshet.engine.step.PlanningContext;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Field;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Plans a {@code unique}. As in SQL, rows with a NULL in one of its columns all pass. A rejected row stays rejected when
 * the row that held its values leaves, and the next row to come takes that place.
 */
public final class UniqueStep {
    private UniqueStep() {}

    public static Blueprint plan(Operation.Unique unique, PlanningContext step) {
        Input input = step.input();
        List<String> columns = input.columns(unique.columns());
        // Whoever mends a rejected row needs to see all of it.
        Blueprint blueprint = Blueprint.over(input).shows(input.shape().visible());
        if (input.shape().key().isEmpty()
                && input.schema().select(columns).fields().stream().noneMatch(Field::nullable)) {
            blueprint.keyedBy(columns);
        }
        return blueprint
                .reads(columns)
                .keeps(Keeping.ANSWERS)
                .paced(Pacing.IRREGULAR)
                .remembers("the row that holds each value", columns)
                .runs(context -> new Holders(input, columns, context.state("holders")));
    }

    private static final class Holders implements Operator {
        private static final byte[] ANONYMOUS = {};

        private final int[] columns;
        private final String reason;
        /** Null where rows only accumulate, and a holder never has to be recognised. */
        private final @Nullable RowIdentity identity;
        /** A value to its holder's identity, and then the number of rejected rows that look just like the holder. */
        private final State holders;

        private final ByteWriter scratch = new ByteWriter();

        Holders(Input input, List<String> names, State holders) {
            this.columns = input.schema().indexesOf(names);
            this.reason = "another row has the same " + String.join(", ", names);
            this.identity = input.shape().changing() ? new RowIdentity(input) : null;
            this.holders = holders;
        }

        @Override
        public void accept(int port, RowPack rows, Output out) {
            Column[] values = rows.columns(columns);
            RowFailures failures = new RowFailures();
            for (int row = 0; row < rows.size(); row++) {
                byte[] value = JoinMatch.key(values, row, scratch);
                if (value != null && !passes(value, rows, row)) {
                    failures.add(row, reason);
                }
            }
            out.emitUnlessFailed(rows, rows, failures);
        }

        private boolean passes(byte[] value, RowPack rows, int row) {
            byte[] who = identity == null ? ANONYMOUS : identity.of(rows, row);
            byte[] stored = holders.get(value);
            if (stored == null && !rows.isRetraction(row)) {
                hold(value, who, 0);
                return true;
            } else if (stored == null || identity == null) {
                return false;
            }
            ByteReader holder = new ByteReader(stored);
            if (!Arrays.equals(holder.readSized(), who)) {
                return false;
            }
            long lookalikes = holder.readUnsigned() + rows.sign(row);
            if (lookalikes < 0) {
                holders.remove(value);
            } else {
                hold(value, who, lookalikes);
            }
            return lookalikes < 0;
        }

        private void hold(byte[] value, byte[] who, long lookalikes) {
            holders.put(
                    value,
                    scratch.clear().writeSized(who).writeUnsigned(lookalikes).toByteArray());
        }
    }
}
