package dev.freshet.engine.operators.aggregate.accumulator;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.type.Decimals;
import dev.freshet.records.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * Values of one type, other than NULL, as bytes that sort as the values do, or the other way round.
 *
 * <pre>
 * text, bytes            the bytes, with 255 after each 0; then 0, 0
 * decimal of 19+ digits  16 bytes, big-endian, sign bit flipped
 * double                 as a long, with the other bits of a negative one flipped
 * all others             8 bytes, big-endian, sign bit flipped
 * </pre>
 *
 * @param descending whether every bit is then flipped
 */
public record SortKey(Type type, boolean descending) {
    public ByteWriter write(Column values, int row, ByteWriter out) {
        int start = out.size();
        if (type.isVariableWidth()) {
            writeEscaped(values.bytes(), values.start(row), values.end(row), out);
        } else if (values.isWide(row)) {
            BigInteger value = values.getUnscaled(row);
            out.writeOrderedLong(value.shiftRight(Long.SIZE).longValue())
                    .writeLong(Long.reverseBytes(value.longValue()));
        } else if (takesTwoLongs()) {
            long value = values.getLong(row);
            out.writeOrderedLong(value >> (Long.SIZE - 1)).writeLong(Long.reverseBytes(value));
        } else {
            out.writeOrderedLong(flipIfNegativeDouble(values.getLong(row)));
        }
        orient(out.array(), start, out.size());
        return out;
    }

    public void read(byte[] key, ColumnBuilder out) {
        byte[] ascending = key.clone();
        orient(ascending, 0, ascending.length);
        if (type.isVariableWidth()) {
            int length = 0;
            for (int at = 0; at < key.length - 2; at += ascending[length++] == 0 ? 2 : 1) {
                ascending[length] = ascending[at];
            }
            out.putBytes(ascending, 0, length);
        } else if (takesTwoLongs()) {
            ascending[0] ^= Byte.MIN_VALUE;
            out.appendDecimal(new BigDecimal(new BigInteger(ascending), type.scale()));
        } else {
            out.putLong(flipIfNegativeDouble(new ByteReader(ascending).readOrderedLong()));
        }
    }

    private boolean takesTwoLongs() {
        return type.kind() == Type.Kind.DECIMAL && type.precision() > Decimals.LONG_DIGITS;
    }

    private long flipIfNegativeDouble(long bits) {
        return type.kind() == Type.Kind.DOUBLE && bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }

    private void orient(byte[] bytes, int from, int to) {
        for (int at = from; descending && at < to; at++) {
            bytes[at] = (byte) ~bytes[at];
        }
    }

    private static void writeEscaped(byte[] bytes, int from, int to, ByteWriter out) {
        int unwritten = from;
        for (int at = from; at < to; at++) {
            if (bytes[at] == 0) {
                out.write(bytes, unwritten, at + 1).writeByte(0xFF);
                unwritten = at + 1;
            }
        }
        out.write(bytes, unwritten, to).writeByte(0).writeByte(0);
    }
}
