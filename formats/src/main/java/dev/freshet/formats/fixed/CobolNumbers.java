package dev.freshet.formats.fixed;

import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.fixed.FieldShape;
import dev.freshet.records.fixed.FixedFormat;
import dev.freshet.records.fixed.Usage;
import java.math.BigInteger;
import java.nio.ByteOrder;

/** Reads COBOL's numbers, one at a time, and spells them plainly. Each belongs to one thread. */
final class CobolNumbers {
    enum Reading {
        NUMBER,
        /** Nothing but spaces, low values or high values. */
        BLANK,
        MALFORMED
    }

    /** The digits 0 to 9 with a sign punched over them: as EBCDIC shows them, and as ASCII compilers write them. */
    private static final String POSITIVE = "{ABCDEFGHI";

    private static final String NEGATIVE = "}JKLMNOPQR";
    private static final String NEGATIVE_ASCII = "pqrstuvwxy";
    private static final int MAX_DIGITS = 128;

    private final CodePage codePage;
    private final boolean littleEndian;
    private final boolean hexFloats;
    private final byte[] digits = new byte[MAX_DIGITS];
    private int count;
    private int scale;
    private boolean negative;
    private String floating = "";

    CobolNumbers(FixedFormat format, CodePage codePage) {
        this.codePage = codePage;
        this.littleEndian =
                format.byteOrder() == null ? !codePage.isEbcdic() : format.byteOrder() == ByteOrder.LITTLE_ENDIAN;
        this.hexFloats = format.floats() == FixedFormat.Floats.HEX;
    }

    /** Reads the field, which ends early where its line does. */
    Reading read(FieldShape shape, byte[] bytes, int from, int to) {
        count = 0;
        scale = shape.scale();
        negative = false;
        floating = "";
        Usage usage = shape.usage();
        boolean anyBytesAreNumbers = usage == Usage.BINARY || usage == Usage.NATIVE || usage == Usage.FLOAT;
        if (!anyBytesAreNumbers && usage != Usage.UNSIGNED_PACKED && isBlank(bytes, from, to)) {
            return Reading.BLANK;
        }
        boolean whole = to - from == shape.width();
        boolean wellFormed = switch (usage) {
            case ZONED -> whole && readZoned(bytes, from, to);
            case EDITED -> readEdited(bytes, from, to);
            case PACKED, UNSIGNED_PACKED -> whole && readPacked(bytes, from, to, usage == Usage.PACKED);
            case FLOAT -> whole && readFloat(bytes, from, to);
            default -> whole && readBinary(bytes, from, to, shape);
        };
        return wellFormed ? Reading.NUMBER : Reading.MALFORMED;
    }

    /** The digits of the number that was read, less its leading zeros. */
    int significantDigits() {
        int zeros = 0;
        while (zeros < count && digits[zeros] == 0) {
            zeros++;
        }
        return count - zeros;
    }

    /** The number that was read, if it is from 0 to {@code most}; else -1. */
    int asCount(int most) {
        long value = 0;
        for (int i = 0; i < count && value <= most; i++) {
            value = value * 10 + digits[i];
        }
        return value > most || (negative && value > 0) ? -1 : (int) value;
    }

    /** Writes the number that was read, with zeros in front up to so many digits. */
    void write(int leastDigits, ByteWriter out) {
        if (!floating.isEmpty()) {
            out.write(floating);
            return;
        }
        int significant = significantDigits();
        if (negative && significant > 0) {
            out.writeByte('-');
        }
        for (int place = Math.max(Math.max(significant, leastDigits), Math.max(scale, 0) + 1); place > 0; place--) {
            if (place == scale) {
                out.writeByte('.');
            }
            out.writeByte('0' + (place <= count ? digits[count - place] : 0));
        }
        for (int zero = scale; zero < 0 && significant > 0; zero++) {
            out.writeByte('0');
        }
    }

    private boolean isBlank(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at++) {
            byte code = bytes[at];
            if (code != bytes[from] || (code != 0 && code != -1 && codePage.character(code) != ' ')) {
                return false;
            }
        }
        return true;
    }

    /** Spaces may lead, as zeros would. If they followed, the digits would have no sure place. */
    private boolean readZoned(byte[] bytes, int from, int to) {
        boolean hasSign = false;
        for (int at = from; at < to; at++) {
            char character = codePage.character(bytes[at]);
            if (character >= '0' && character <= '9') {
                digits[count++] = (byte) (character - '0');
            } else if (character != ' ' || count > 0) {
                if (hasSign || (count > 0 && at < to - 1) || !readSign(bytes[at])) {
                    return false;
                }
                hasSign = true;
            }
        }
        return count > 0;
    }

    private boolean readSign(byte code) {
        char character = codePage.character(code);
        if (character == '+' || character == '-') {
            negative = character == '-';
            return true;
        }
        int digit;
        if (codePage.isEbcdic()) {
            // By zone, since national code pages have other letters where the braces are.
            int zone = (code >> 4) & 0xF;
            digit = zone == 0xC || zone == 0xD ? code & 0xF : -1;
            negative = zone == 0xD;
        } else {
            digit = Math.max(NEGATIVE.indexOf(character), NEGATIVE_ASCII.indexOf(character));
            negative = digit >= 0;
            digit = negative ? digit : POSITIVE.indexOf(character);
        }
        digits[count++] = (byte) digit;
        return digit >= 0 && digit <= 9;
    }

    /** A point in the text decides the scale; otherwise the picture does. */
    private boolean readEdited(byte[] bytes, int from, int to) {
        int point = -1;
        boolean ended = false;
        for (int at = from; at < to; at++) {
            char character = codePage.character(bytes[at]);
            char next = at + 1 < to ? codePage.character(bytes[at + 1]) : ' ';
            if (character >= '0' && character <= '9' && !ended) {
                digits[count++] = (byte) (character - '0');
            } else if (character == '.' && point < 0 && !ended) {
                point = count;
            } else if ((character == 'C' && next == 'R') || (character == 'D' && next == 'B')) {
                negative = true;
                ended = true;
                at++;
            } else if (" +-$*£€¥".indexOf(character) >= 0) {
                negative |= character == '-';
                ended = count > 0;
            } else if (character != ',' || point >= 0) {
                // Some programs punch a sign over the last digit here too.
                if (ended || at < to - 1 || point < 0 || !readSign(bytes[at])) {
                    return false;
                }
            }
        }
        scale = point < 0 ? scale : count - point;
        return count > 0 || point >= 0;
    }

    private boolean readPacked(byte[] bytes, int from, int to, boolean hasSign) {
        for (int at = from; at < to; at++) {
            digits[count++] = (byte) ((bytes[at] >> 4) & 0xF);
            digits[count++] = (byte) (bytes[at] & 0xF);
        }
        int sign = hasSign ? digits[--count] : 0xF;
        negative = sign == 0xD || sign == 0xB;
        for (int i = 0; i < count; i++) {
            if (digits[i] > 9) {
                return false;
            }
        }
        return sign > 9;
    }

    private boolean readBinary(byte[] bytes, int from, int to, FieldShape shape) {
        boolean reversed = littleEndian && shape.usage() == Usage.NATIVE;
        int spareBits = Long.SIZE - (to - from) * Byte.SIZE;
        if (spareBits < 0) {
            byte[] ordered = new byte[to - from];
            for (int i = 0; i < ordered.length; i++) {
                ordered[i] = bytes[reversed ? to - 1 - i : from + i];
            }
            BigInteger value = shape.signed() ? new BigInteger(ordered) : new BigInteger(1, ordered);
            negative = value.signum() < 0;
            value.abs().toString().chars().forEach(digit -> digits[count++] = (byte) (digit - '0'));
            return true;
        }
        long bits = bits(bytes, from, to, reversed);
        long value = shape.signed() ? bits << spareBits >> spareBits : bits;
        negative = shape.signed() && value < 0;
        long rest = negative ? -value : value;
        count = 20;
        for (int i = count - 1; i >= 0; i--) {
            long tenth = (rest >>> 1) / 5;
            digits[i] = (byte) (rest - tenth * 10);
            rest = tenth;
        }
        return true;
    }

    private boolean readFloat(byte[] bytes, int from, int to) {
        boolean single = to - from == Float.BYTES;
        long bits = bits(bytes, from, to, littleEndian && !hexFloats);
        double value;
        if (hexFloats) {
            // A sign, a power of 16 with 64 added, and a fraction.
            long wide = single ? bits << Integer.SIZE : bits;
            double size = Math.scalb((double) (wide << 8 >>> 8), 4 * ((int) (wide >>> 56 & 0x7F) - 64) - 56);
            value = wide < 0 ? -size : size;
        } else {
            value = single ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
        }
        floating = single && (float) value == value ? Float.toString((float) value) : Double.toString(value);
        return Double.isFinite(value);
    }

    private static long bits(byte[] bytes, int from, int to, boolean reversed) {
        long bits = 0;
        for (int i = 0; i < to - from; i++) {
            bits = bits << Byte.SIZE | (bytes[reversed ? to - 1 - i : from + i] & 0xFF);
        }
        return bits;
    }
}
