package dev.freshet.connectors.mysql.rows;

import static dev.freshet.connectors.mysql.rows.BinlogNumbers.littleEndian;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.type.Limits;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;

/** MySQL's binary JSON, printed to the letter as a query prints it, which the binlog library's reader does not do. */
final class BinaryJson {
    private static final int LARGE_OBJECT = 1;
    private static final int SMALL_ARRAY = 2;
    private static final int LARGE_ARRAY = 3;
    private static final int LITERAL = 4;
    private static final int INT16 = 5;
    private static final int UINT16 = 6;
    private static final int INT32 = 7;
    private static final int UINT32 = 8;
    private static final int INT64 = 9;
    private static final int UINT64 = 10;
    private static final int DOUBLE = 11;
    private static final int STRING = 12;
    private static final int OPAQUE = 15;

    private static final int DEEPEST = 128;
    private static final int MOST_PLAIN_DIGITS = 15;
    private static final int TIME_PLACES = 6;

    private final byte[] bytes;
    private final int end;
    private final ByteWriter out;
    private final int limit;

    private BinaryJson(byte[] bytes, int end, ByteWriter out) {
        this.bytes = bytes;
        this.end = end;
        this.out = out;
        this.limit = out.size() + Limits.MAX_ROW_BYTES;
    }

    /** It stops short once the text is too large for any row. */
    static void print(byte[] bytes, int from, int to, ByteWriter out) {
        if (from == to) {
            out.write("null");
        } else {
            BinaryJson json = new BinaryJson(bytes, to, out);
            json.value(bytes[from], json.at(from, 1), 0);
        }
    }

    private ByteReader at(int base, long offset) {
        ByteReader in = new ByteReader(bytes, base, end);
        in.skip(offset);
        return in;
    }

    private void value(int type, ByteReader in, int depth) {
        if (type >= 0 && type <= LARGE_ARRAY && depth < DEEPEST) {
            container(type < SMALL_ARRAY, type == LARGE_OBJECT || type == LARGE_ARRAY ? 4 : 2, in, depth + 1);
            return;
        }
        switch (type) {
            case LITERAL -> {
                int literal = in.readByte();
                out.write(literal == 0 ? "null" : literal == 1 ? "true" : "false");
            }
            case INT16 -> BinlogNumbers.print((short) littleEndian(in, 2), false, out);
            case UINT16 -> BinlogNumbers.print(littleEndian(in, 2), true, out);
            case INT32 -> BinlogNumbers.print(in.readInt(), false, out);
            case UINT32 -> BinlogNumbers.print(littleEndian(in, 4), true, out);
            case INT64, UINT64 -> BinlogNumbers.print(in.readLong(), type == UINT64, out);
            case DOUBLE -> out.write(spelling(Double.longBitsToDouble(in.readLong())));
            case STRING -> string(in, in.readUnsigned());
            case OPAQUE -> opaque(in.readByte(), in.readUnsigned(), in);
            default -> throw new DamagedBytesException("a JSON value has the unknown type " + type);
        }
    }

    private void container(boolean isObject, int width, ByteReader in, int depth) {
        int base = in.position();
        long count = littleEndian(in, width);
        in.skip(width);
        ByteReader values = at(in.position(), isObject ? count * (width + 2) : 0);
        out.writeByte(isObject ? '{' : '[');
        for (long i = 0; i < count && out.size() <= limit; i++) {
            out.write(i == 0 ? "" : ", ");
            if (isObject) {
                string(at(base, littleEndian(in, width)), littleEndian(in, 2));
                out.write(": ");
            }
            int type = values.readByte();
            ByteReader entry = at(values.skip(width), 0);
            boolean inline = type >= LITERAL && type <= (width == 2 ? UINT16 : UINT32);
            value(type, inline ? entry : at(base, littleEndian(entry, width)), depth);
        }
        out.writeByte(isObject ? '}' : ']');
    }

    private void string(ByteReader in, long length) {
        out.writeByte('"');
        for (int at = in.skip(length); at < in.position(); at++) {
            int next = bytes[at] & 0xFF;
            int escape = "\"\\\b\f\n\r\t".indexOf(next);
            if (escape >= 0) {
                out.writeByte('\\').writeByte("\"\\bfnrt".charAt(escape));
            } else if (next < ' ') {
                out.write("\\u00").write(HexFormat.of().toHexDigits((byte) next));
            } else {
                out.writeByte(next);
            }
        }
        out.writeByte('"');
    }

    private void opaque(int type, long length, ByteReader in) {
        if (type == BinlogValues.DECIMAL) {
            PackedDecimal.print(in.readByte(), in.readByte(), in, out);
            return;
        }
        out.writeByte('"');
        switch (type) {
            case BinlogValues.DATE -> PackedTimes.printDate(in.readLong(), out);
            case BinlogValues.OLD_TIME -> PackedTimes.printTime(in.readLong(), TIME_PLACES, out);
            case BinlogValues.OLD_DATETIME, BinlogValues.OLD_TIMESTAMP ->
                PackedTimes.printDateTime(in.readLong(), TIME_PLACES, out);
            default ->
                out.write("base64:type" + type + ":")
                        .write(Base64.getMimeEncoder(76, new byte[] {'\n'})
                                .encode(Arrays.copyOfRange(bytes, in.skip(length), in.position())));
        }
        out.writeByte('"');
    }

    /** The fewest digits that read back as the value, which Java 17's own printing does not always give. */
    private static String spelling(double value) {
        if (!Double.isFinite(value)) {
            throw new DamagedBytesException("a JSON number is " + value);
        } else if (value == 0) {
            return Double.toString(value);
        }
        BigDecimal exact = new BigDecimal(value);
        BigDecimal shortest = exact;
        for (int digits = 17; digits > 0; digits--) {
            BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
            if (Double.parseDouble(rounded.toString()) != value) {
                break;
            }
            shortest = rounded.stripTrailingZeros();
        }
        int point = shortest.precision() - shortest.scale();
        if (point > -MOST_PLAIN_DIGITS && (point <= MOST_PLAIN_DIGITS || shortest.scale() > 0)) {
            return shortest.toPlainString() + (shortest.scale() > 0 ? "" : ".0");
        }
        return shortest.scaleByPowerOfTen(1 - point).toPlainString() + "e" + (point - 1);
    }
}
