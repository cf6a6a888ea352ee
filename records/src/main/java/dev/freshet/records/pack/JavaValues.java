package dev.freshet.records.pack;

import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Times;
import dev.freshet.records.type.Type;
import dev.freshet.records.type.Type.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/** Which Java objects stand for a value of which type. */
final class JavaValues {
    private JavaValues() {}

    static void append(@Nullable Object value, ColumnBuilder column) {
        Type type = column.type();
        Kind kind = type.kind();
        if (value == null) {
            column.appendNull();
        } else if (value instanceof Number number && type.isNumber()) {
            appendNumber(number, column);
        } else if (value instanceof CharSequence text && type.isTextOrJson()) {
            column.appendString(text);
        } else if (value instanceof Boolean truth && kind == Kind.BOOLEAN) {
            column.putLong(truth ? 1 : 0);
        } else if (value instanceof byte[] bytes && kind == Kind.BYTES) {
            column.appendBytes(bytes, 0, bytes.length);
        } else if (value instanceof LocalDate date && kind == Kind.DATE) {
            column.appendLong(date.toEpochDay());
        } else if (value instanceof LocalDateTime time && kind == Kind.TIMESTAMP) {
            column.appendLong(Times.micros(time));
        } else if (value instanceof Instant time && kind == Kind.INSTANT) {
            column.appendLong(Times.micros(time));
        } else if (value instanceof OffsetDateTime time && kind == Kind.INSTANT) {
            column.appendLong(Times.micros(time.toInstant()));
        } else if (value instanceof ZonedDateTime time && kind == Kind.INSTANT) {
            column.appendLong(Times.micros(time.toInstant()));
        } else {
            throw new BadValueException(
                    "a Java " + value.getClass().getSimpleName() + " is not a value of type " + type);
        }
    }

    private static void appendNumber(Number number, ColumnBuilder column) {
        Type type = column.type();
        boolean whole = number instanceof Long
                || number instanceof Integer
                || number instanceof Short
                || number instanceof Byte;
        if (type.kind() == Kind.DOUBLE) {
            column.appendDouble(number.doubleValue());
        } else if (whole && type.scale() == 0) {
            column.appendLong(number.longValue());
        } else if (whole) {
            column.appendDecimal(BigDecimal.valueOf(number.longValue()));
        } else if (number instanceof BigDecimal decimal) {
            column.appendDecimal(decimal);
        } else if (number instanceof BigInteger integer) {
            column.appendDecimal(new BigDecimal(integer));
        } else if (Double.isFinite(number.doubleValue())) {
            // As it prints: 0.1 means one tenth, not the nearest binary fraction.
            column.appendDecimal(new BigDecimal(number.toString()));
        } else {
            throw new BadValueException(number + " is not a finite number");
        }
    }
}
