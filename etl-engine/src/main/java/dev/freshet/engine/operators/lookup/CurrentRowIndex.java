package dev.freshet.engine.operators.lookup;

import dev.freshet.engine.operators.join.JoinMatch;
import dev.freshet.engine.state.State;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Relayout;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds the current row with given match values, in one read. Of several, it finds the one that came last.
 *
 * <pre>
 * latest   match                → values
 * by age   match, age (ordered) → values. Ages count down, so the latest row sorts first
 * ages     key                  → age (ordered); under the empty key, the last age given
 * </pre>
 */
final class CurrentRowIndex implements LookupIndex {
    private static final byte[] LAST_AGE = {};

    /** Whether taking a row back can uncover another. If not, only the latest is stored. */
    private final boolean keepsAll;

    private final State latest;
    private final State byAge;
    private final State ages;
    private final ByteWriter scratch = new ByteWriter();

    CurrentRowIndex(JoinMatch.Side side, OperatorContext context) {
        this.keepsAll = side.input().shape().changing() && !side.isUnique();
        this.latest = context.state("latest");
        this.byAge = context.state("by age");
        this.ages = context.state("ages");
    }

    @Override
    public void add(Listing row) {
        latest.put(row.match(), row.values());
        if (keepsAll) {
            byte[] last = ages.get(LAST_AGE);
            byte[] age = scratch.clear()
                    .writeOrderedLong(last == null ? 0 : new ByteReader(last).readOrderedLong() - 1)
                    .toByteArray();
            ages.put(LAST_AGE, age);
            ages.put(row.key(), age);
            byAge.put(ageKey(row, age), row.values());
        }
    }

    @Override
    public void remove(Listing row) {
        latest.remove(row.match());
        if (keepsAll) {
            byAge.remove(ageKey(row, Objects.requireNonNull(ages.get(row.key()))));
            ages.remove(row.key());
            byAge.scan(row.match(), null, 1).forEach(uncovered -> latest.put(row.match(), uncovered.value()));
        }
    }

    @Override
    public byte @Nullable [] find(byte[] match, long at) {
        return latest.get(match);
    }

    @Override
    public void reshape(Relayout values) {
        latest.replaceAll(values::apply);
        byAge.replaceAll(values::apply);
    }

    private byte[] ageKey(Listing row, byte[] age) {
        return scratch.clear().write(row.match()).write(age).toByteArray();
    }
}
