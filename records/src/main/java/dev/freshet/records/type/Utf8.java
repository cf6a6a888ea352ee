package dev.freshet.records.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.LittleEndian;

/** UTF-8 checked and measured in place, because the JDK can only do either by decoding. */
public final class Utf8 {
    private static final long HIGH_BITS = 0x8080808080808080L;

    private Utf8() {}

    public static boolean isAscii(byte[] bytes, int from, int to) {
        return skipAscii(bytes, from, to) == to;
    }

    /** Whether the bytes are well formed: no overlong form, no surrogate, nothing past U+10FFFF. */
    public static boolean isValid(byte[] bytes, int from, int to) {
        int at = skipAscii(bytes, from, to);
        while (at < to) {
            int lead = bytes[at] & 0xFF;
            int length = lead < 0xC2 || lead > 0xF4 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
            if (length == 0 || length > to - at) {
                return false;
            }
            int codePoint = lead & (0xFF >> (length + 1));
            for (int i = 1; i < length; i++) {
                if (!isContinuation(bytes[at + i])) {
                    return false;
                }
                codePoint = codePoint << 6 | (bytes[at + i] & 0x3F);
            }
            boolean inRange = switch (length) {
                case 3 -> codePoint >= 0x800 && !Character.isSurrogate((char) codePoint);
                case 4 -> codePoint >= 0x10000 && codePoint <= Character.MAX_CODE_POINT;
                default -> true;
            };
            if (!inRange) {
                return false;
            }
            at = skipAscii(bytes, at + length, to);
        }
        return true;
    }

    /** The number of code points. */
    public static int length(byte[] bytes, int from, int to) {
        int characters = 0;
        for (int at = from; at < to; at++) {
            characters += isContinuation(bytes[at]) ? 0 : 1;
        }
        return characters;
    }

    public static boolean isContinuation(byte b) {
        return (b & 0xC0) == 0x80;
    }

    /** Encodes the text, and allocates nothing while it is ASCII. */
    public static void write(CharSequence text, ByteWriter out) {
        int length = text.length();
        int start = out.reserve(length);
        byte[] bytes = out.array();
        for (int i = 0; i < length; i++) {
            char c = text.charAt(i);
            if (c >= 0x80) {
                out.truncate(start);
                out.write(encode(text));
                return;
            }
            bytes[start + i] = (byte) c;
        }
    }

    private static byte[] encode(CharSequence text) {
        // String.getBytes would quietly put a question mark in its place.
        if (text.codePoints().anyMatch(c -> c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE)) {
            throw new BadValueException("the text holds half of a surrogate pair");
        }
        return text.toString().getBytes(UTF_8);
    }

    private static int skipAscii(byte[] bytes, int from, int to) {
        int at = from;
        while (at <= to - 4 * Long.BYTES) {
            long words = LittleEndian.getLong(bytes, at)
                    | LittleEndian.getLong(bytes, at + Long.BYTES)
                    | LittleEndian.getLong(bytes, at + 2 * Long.BYTES)
                    | LittleEndian.getLong(bytes, at + 3 * Long.BYTES);
            if ((words & HIGH_BITS) != 0) {
                break;
            }
            at += 4 * Long.BYTES;
        }
        while (at <= to - Long.BYTES && (LittleEndian.getLong(bytes, at) & HIGH_BITS) == 0) {
            at += Long.BYTES;
        }
        while (at < to && bytes[at] >= 0) {
            at++;
        }
        return at;
    }

    /** The text with a replacement character for whatever is malformed, so it is not for values that are stored. */
    public static String show(byte[] bytes, int from, int to) {
        return new String(bytes, from, to - from, UTF_8);
    }
}
