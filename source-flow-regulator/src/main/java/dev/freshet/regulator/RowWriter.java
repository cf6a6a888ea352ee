package dev.freshet.regulator;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.Op;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Decimals;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Type;
import dev.freshet.records.type.Type.Kind;
import java.math.BigDecimal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes one row of a {@link Transaction}: a value for each column in order, then {@link #insert}, {@link #update} or
 * {@link #delete}. A value that does not fit its column throws, and the row is left out.
 */
public final class RowWriter {
    private final Batch batch;
    private @Nullable Source source;
    private @Nullable ChangesBuilder rows;
    private int given;
    /** The first column that was given NULL against its declaration, which only a delete may do; else -1. */
    private int missing;

    private long bytesBefore;
    private long sourceMicros = ChangesBuilder.UNKNOWN;

    RowWriter(Batch batch) {
        this.batch = batch;
    }

    public RowWriter putNull() {
        next().appendNull();
        if (missing < 0 && !field(given - 1).nullable()) {
            missing = given - 1;
        }
        return this;
    }

    public RowWriter putBoolean(boolean value) {
        ColumnBuilder column = next();
        return append(column, column.type().kind() == Kind.BOOLEAN, "a boolean", value ? 1 : 0);
    }

    /** A whole number, to a column of any number type. */
    public RowWriter putLong(long value) {
        return putDecimal(value, 0);
    }

    /** The number {@code unscaled} × 10<sup>-scale</sup>: 1250 at scale 2 is 12.50. */
    public RowWriter putDecimal(long unscaled, int scale) {
        ColumnBuilder column = next();
        Type type = column.type();
        long padding = (long) type.scale() - scale;
        if (type.isExactNumber() && padding == 0) {
            return append(column, true, "a number", unscaled);
        } else if (type.isExactNumber()
                && padding > 0
                && padding <= Decimals.LONG_DIGITS
                && Decimals.fits(unscaled, Decimals.LONG_DIGITS - (int) padding)) {
            return append(column, true, "a number", unscaled * Decimals.powerOfTen((int) padding));
        }
        return appendObject(column, BigDecimal.valueOf(unscaled, scale));
    }

    public RowWriter putDouble(double value) {
        ColumnBuilder column = next();
        if (column.type().kind() != Kind.DOUBLE || !Double.isFinite(value)) {
            return appendObject(column, value);
        }
        column.appendDouble(value);
        return this;
    }

    public RowWriter putString(@Nullable CharSequence value) {
        return put(value);
    }

    /** Bytes, or the UTF-8 of a text. */
    public RowWriter putBytes(byte[] bytes, int from, int to) {
        Objects.checkFromToIndex(from, to, bytes.length);
        ColumnBuilder column = next();
        requireFit(column.type().isVariableWidth(), "a run of bytes");
        try {
            column.appendBytes(bytes, from, to);
        } catch (BadValueException e) {
            throw refuseValue(given - 1, e.reason());
        }
        return this;
    }

    /** A date, as days since 1970-01-01. */
    public RowWriter putEpochDay(long days) {
        ColumnBuilder column = next();
        return append(column, column.type().kind() == Kind.DATE, "a date", days);
    }

    /** A timestamp or an instant, as microseconds since 1970-01-01T00:00. */
    public RowWriter putEpochMicros(long micros) {
        ColumnBuilder column = next();
        Kind kind = column.type().kind();
        return append(column, kind == Kind.TIMESTAMP || kind == Kind.INSTANT, "a time", micros);
    }

    /** Any value that {@link Source#insert} takes. */
    public RowWriter put(@Nullable Object value) {
        return value == null ? putNull() : appendObject(next(), value);
    }

    public void insert() {
        end(Op.INSERT);
    }

    public void update() {
        end(Op.UPDATE);
    }

    /** Any column but the key's may be NULL. */
    public void delete() {
        end(Op.DELETE);
    }

    RowWriter start(Source newSource) {
        source = newSource;
        rows = batch.rowsOf(newSource);
        bytesBefore = rows.sizeInBytes();
        given = 0;
        missing = -1;
        return this;
    }

    void end(Op op) {
        ChangesBuilder open = openRows();
        long bytes = open.sizeInBytes() - bytesBefore;
        if (given < source().schema().size()) {
            throw refuseRow(Fault.USAGE, "too few values: " + given + " for " + source().schema());
        } else if (missing >= 0 && op != Op.DELETE) {
            throw refuseValue(missing, "NULL is not allowed");
        } else if (bytes > Limits.MAX_ROW_BYTES) {
            throw refuseRow(Fault.INPUT, "a row of " + bytes + " bytes is over the limit of " + Limits.MAX_ROW_BYTES);
        }
        for (int keyColumn : source().key()) {
            if (open.column(keyColumn).isNull(open.size())) {
                throw refuseValue(keyColumn, "NULL is not allowed in a key");
            }
        }
        open.endRow(op, sourceMicros, ChangesBuilder.UNKNOWN);
        batch.countRow(bytes);
        forget();
    }

    boolean isOpen() {
        return rows != null;
    }

    void forget() {
        rows = null;
    }

    void sourceMicros(long micros) {
        sourceMicros = micros;
    }

    private ColumnBuilder next() {
        ChangesBuilder open = openRows();
        if (given == source().schema().size()) {
            throw refuseRow(Fault.USAGE, "too many values for " + source().schema());
        }
        return open.column(given++);
    }

    private RowWriter append(ColumnBuilder column, boolean fits, String what, long value) {
        requireFit(fits, what);
        try {
            column.appendLong(value);
        } catch (BadValueException e) {
            throw refuseValue(given - 1, e.reason());
        }
        return this;
    }

    private RowWriter appendObject(ColumnBuilder column, Object value) {
        try {
            column.append(value);
        } catch (BadValueException e) {
            throw refuseValue(given - 1, e.reason());
        }
        return this;
    }

    private void requireFit(boolean fits, String what) {
        if (!fits) {
            throw refuseValue(
                    given - 1,
                    what + " is not a value of type " + field(given - 1).type());
        }
    }

    private FreshetException refuseValue(int column, String reason) {
        return refuseRow(Fault.INPUT, "column " + field(column).name() + ": " + reason);
    }

    private FreshetException refuseRow(Fault fault, String reason) {
        openRows().abandonRow();
        forget();
        return new FreshetException(fault, source().name() + ": " + reason);
    }

    private ChangesBuilder openRows() {
        if (rows == null) {
            throw new FreshetException(Fault.USAGE, "no row is open; start each one with Transaction.row");
        }
        return rows;
    }

    private Field field(int column) {
        return source().schema().field(column);
    }

    private Source source() {
        return Objects.requireNonNull(source);
    }
}
