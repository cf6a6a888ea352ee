package dev.freshet.engine.operators.aggregate.accumulator;

import dev.freshet.engine.expr.vector.FractionColumn;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import java.math.BigDecimal;

/**
 * {@code sum} and {@code avg} of quotients. Beside the rounded quotients it adds up what rounding took from them, so three
 * thirds make 1. The two are kept apart because no decimal type has room for both ends of a large quotient.
 */
public final class QuotientSum extends DecimalSum {
    private final DecimalSum residues;

    public QuotientSum(int scale, boolean averages) {
        super(scale, averages);
        this.residues = new DecimalSum(scale + FractionColumn.RESIDUE_PLACES, false);
    }

    /** Follows {@link #add}, for the same rows. */
    public void addResidues(int[] groups, int[] weights, Column values) {
        residues.addValues(groups, weights, values);
    }

    @Override
    public void grow(int capacity) {
        super.grow(capacity);
        residues.grow(capacity);
    }

    @Override
    public void write(int group, ByteWriter out) {
        super.write(group, out);
        residues.write(group, out);
    }

    @Override
    public void read(int group, ByteReader in) {
        super.read(group, in);
        residues.read(group, in);
    }

    @Override
    boolean fitsLong(int group) {
        return false;
    }

    @Override
    BigDecimal total(int group) {
        return super.total(group).add(residues.total(group));
    }
}
