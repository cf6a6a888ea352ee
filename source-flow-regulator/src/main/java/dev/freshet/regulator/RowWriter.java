package dev.freshet.regulator;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.Op;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.ValueDomain;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Decimals;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Type;
import dev.freshet.records.type.Type.Kind;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes one row of a {@link Transaction}: a value for each column in order, then {@link #insert}, {@link #update} or
 * {@link #delete}. A value that does not fit its column throws, and the row is left out.
 */
public final class RowWriter {
    private final RowBatch batch;
    private final Map<Type, ColumnBuilder> converters = new HashMap<>();
    /** That of the open row, if there is one. */
    private @Nullable Source source;

    private int given;
    /** The first column that was given NULL against its declaration, which only a delete may do; else -1. */
    private int missing;
    /** The first column of the key that was given NULL; else -1. */
    private int missingKey;

    private long sourceMicros = ChangesBuilder.UNKNOWN;

    RowWriter(RowBatch batch) {
        this.batch = batch;
    }

    public RowWriter putNull() {
        next();
        batch.putNull();
        int column = given - 1;
        if (missing < 0 && !field(column).nullable()) {
            missing = column;
        }
        if (missingKey < 0 && source().isKey(column)) {
            missingKey = column;
        }
        return this;
    }

    public RowWriter putBoolean(boolean value) {
        Type type = next();
        return append(type, type.kind() == Kind.BOOLEAN, "a boolean", value ? 1 : 0);
    }

    /** A whole number, to a column of any number type. */
    public RowWriter putLong(long value) {
        return putDecimal(value, 0);
    }

    /** The number {@code unscaled} × 10<sup>-scale</sup>: 1250 at scale 2 is 12.50. */
    public RowWriter putDecimal(long unscaled, int scale) {
        Type type = next();
        if (scale == 0 && (type.kind() == Kind.BIGINT || (type.kind() == Kind.INT && unscaled == (int) unscaled))) {
            batch.putLong(unscaled);
            return this;
        }
        return appendDecimal(type, unscaled, scale);
    }

    public RowWriter putDouble(double value) {
        Type type = next();
        if (type.kind() != Kind.DOUBLE) {
            return appendObject(type, value);
        }
        // Adding zero turns negative zero, which SQL takes for zero, into it.
        return append(type, true, "a number", Double.doubleToRawLongBits(value + 0.0));
    }

    public RowWriter putString(@Nullable CharSequence value) {
        return put(value);
    }

    /** Bytes, or the UTF-8 of a text or of JSON. */
    public RowWriter putBytes(byte[] bytes, int from, int to) {
        Objects.checkFromToIndex(from, to, bytes.length);
        Type type = next();
        requireFit(type.isVariableWidth(), "a run of bytes");
        try {
            if (type.kind() == Kind.JSON) {
                ColumnBuilder converter = converter(type);
                converter.appendBytes(bytes, from, to);
                batch.put(converter.lend(), 0);
                return this;
            }
            ValueDomain.check(type, bytes, from, to);
        } catch (BadValueException e) {
            throw refuseValue(given - 1, e.reason());
        }
        batch.putBytes(bytes, from, to);
        return this;
    }

    /** A date, as days since 1970-01-01. */
    public RowWriter putEpochDay(long days) {
        Type type = next();
        return append(type, type.kind() == Kind.DATE, "a date", days);
    }

    /** A timestamp or an instant, as microseconds since 1970-01-01T00:00. */
    public RowWriter putEpochMicros(long micros) {
        Type type = next();
        return append(type, type.kind() == Kind.TIMESTAMP || type.kind() == Kind.INSTANT, "a time", micros);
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
        batch.startRow();
        given = 0;
        missing = -1;
        missingKey = -1;
        return this;
    }

    void end(Op op) {
        if (given < source().types().length) {
            throw refuseRow(Fault.USAGE, "too few values: " + given + " for " + source().schema());
        } else if (missing >= 0 && op != Op.DELETE) {
            throw refuseValue(missing, "NULL is not allowed");
        } else if (missingKey >= 0) {
            throw refuseValue(missingKey, "NULL is not allowed in a key");
        } else if (batch.openRowBytes() > Limits.MAX_ROW_BYTES) {
            throw refuseRow(
                    Fault.INPUT,
                    "a row of " + batch.openRowBytes() + " bytes is over the limit of " + Limits.MAX_ROW_BYTES);
        }
        batch.endRow(source(), op, sourceMicros);
        forget();
    }

    boolean isOpen() {
        return source != null;
    }

    void forget() {
        source = null;
    }

    void sourceMicros(long micros) {
        sourceMicros = micros;
    }

    private Type next() {
        Type[] types = source().types();
        if (given == types.length) {
            throw refuseRow(Fault.USAGE, "too many values for " + source().schema());
        }
        return types[given++];
    }

    private RowWriter append(Type type, boolean fits, String what, long value) {
        requireFit(fits, what);
        try {
            ValueDomain.check(type, value);
        } catch (BadValueException e) {
            throw refuseValue(given - 1, e.reason());
        }
        batch.putLong(value);
        return this;
    }

    private RowWriter appendDecimal(Type type, long unscaled, int scale) {
        long padding = (long) type.scale() - scale;
        if (type.isExactNumber() && padding == 0) {
            return append(type, true, "a number", unscaled);
        } else if (type.isExactNumber()
                && padding > 0
                && padding <= Decimals.LONG_DIGITS
                && Decimals.fits(unscaled, Decimals.LONG_DIGITS - (int) padding)) {
            return append(type, true, "a number", unscaled * Decimals.powerOfTen((int) padding));
        }
        return appendObject(type, BigDecimal.valueOf(unscaled, scale));
    }

    private RowWriter appendObject(Type type, Object value) {
        if ((value instanceof Long || value instanceof Integer) && type.isExactNumber() && type.scale() == 0) {
            return append(type, true, "a number", ((Number) value).longValue());
        }
        try {
            if (value instanceof CharSequence text && type.isText()) {
                batch.appendString(text, type);
                return this;
            }
            ColumnBuilder converter = converter(type);
            converter.append(value);
            batch.put(converter.lend(), 0);
            return this;
        } catch (BadValueException e) {
            throw refuseValue(given - 1, e.reason());
        }
    }

    private ColumnBuilder converter(Type type) {
        return converters.computeIfAbsent(type, unmet -> new ColumnBuilder(unmet, 1));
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
        FreshetException refusal = new FreshetException(fault, source().name() + ": " + reason);
        batch.abandonRow();
        forget();
        return refusal;
    }

    private Field field(int column) {
        return source().schema().field(column);
    }

    private Source source() {
        if (source == null) {
            throw new FreshetException(Fault.USAGE, "no row is open; start each one with Transaction.row");
        }
        return source;
    }
}
