package dev.freshet.engine.expr.vector;

import static java.util.Objects.requireNonNull;

import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The rows that a node is to evaluate: a whole pack, or those of its rows that reach a branch. */
public final class RowSelection implements FailureSink {
    private final RowPack pack;
    private final FailureSink failures;
    /** The pack's rows that these stand for; null for all. */
    private final int @Nullable [] selection;

    private final @Nullable Column subject;
    private final @Nullable FractionColumn fractionSubject;

    public RowSelection(RowPack pack, FailureSink failures) {
        this(pack, failures, null, null, null);
    }

    private RowSelection(
            RowPack pack,
            FailureSink failures,
            int @Nullable [] selection,
            @Nullable Column subject,
            @Nullable FractionColumn fractionSubject) {
        this.pack = pack;
        this.failures = failures;
        this.selection = selection;
        this.subject = subject;
        this.fractionSubject = fractionSubject;
    }

    public int size() {
        return selection == null ? pack.size() : selection.length;
    }

    public Column column(int index) {
        return selection == null ? pack.column(index) : pack.column(index).select(selection);
    }

    /** The values of the nearest operand that is evaluated once and read many times, as that of BETWEEN is. */
    public Column subject() {
        return requireNonNull(subject);
    }

    public RowSelection withSubject(Column values) {
        return new RowSelection(pack, failures, selection, values, null);
    }

    /** The same for an operand that is an unrounded fraction. */
    public FractionColumn fractionSubject() {
        return requireNonNull(fractionSubject);
    }

    public RowSelection withSubject(FractionColumn values) {
        return new RowSelection(pack, failures, selection, null, values);
    }

    /** The first {@code count} of the given rows, which ascend. */
    public RowSelection select(int[] rows, int count) {
        if (count == size()) {
            return this;
        }
        int[] inPack = new int[count];
        Arrays.setAll(inPack, i -> inPack(rows[i]));
        return new RowSelection(
                pack,
                failures,
                inPack,
                subject == null ? null : subject.select(Arrays.copyOf(rows, count)),
                fractionSubject == null ? null : fractionSubject.select(Arrays.copyOf(rows, count)));
    }

    @Override
    public void add(int row, String reason) {
        failures.add(inPack(row), reason);
    }

    private int inPack(int row) {
        return selection == null ? row : selection[row];
    }
}
