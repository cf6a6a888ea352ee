package dev.freshet.records.json;

import dev.freshet.records.bytes.ByteWords;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.LittleEndian;
import java.util.HexFormat;

/** JSON's strings as they are stored: only the quote, the backslash and control characters are escaped. */
public final class JsonStrings {
    /** The letters that may follow a backslash, and below them the characters that they stand for. */
    private static final String LETTERS = "\"\\bfnrt";

    private static final String MEANINGS = "\"\\\b\f\n\r\t";

    /** The length of an escape that has four hex digits. */
    static final int HEX_ESCAPE_LENGTH = 6;

    private JsonStrings() {}

    /** Writes UTF-8 text as a string, in its quotes. */
    public static void quote(byte[] text, int from, int to, ByteWriter out) {
        out.writeByte('"');
        int at = from;
        for (int special = nextSpecial(text, at, to); special < to; special = nextSpecial(text, at, to)) {
            writeCharacter(text[special], out.write(text, at, special));
            at = special + 1;
        }
        out.write(text, at, to).writeByte('"');
    }

    /** Writes the text of the stored string whose opening quote is at {@code from}. */
    public static void unquote(byte[] json, int from, ByteWriter out) {
        int at = from + 1;
        int special = nextSpecial(json, at, json.length);
        while (json[special] == '\\') {
            boolean hex = json[special + 1] == 'u';
            out.write(json, at, special).writeByte(hex ? hexUnit(json, special + 2) : meaningOf(json[special + 1]));
            at = special + (hex ? HEX_ESCAPE_LENGTH : 2);
            special = nextSpecial(json, at, json.length);
        }
        out.write(json, at, special);
    }

    /** The offset after the closing quote of the stored string whose opening quote is at {@code from}. */
    public static int end(byte[] json, int from) {
        int special = nextSpecial(json, from + 1, json.length);
        while (json[special] == '\\') {
            special = nextSpecial(json, special + 2, json.length);
        }
        return special + 1;
    }

    /** Where the next quote, backslash or control character is, or else {@code to}. It reads eight bytes at a time. */
    static int nextSpecial(byte[] text, int from, int to) {
        int at = from;
        for (; at < to && at <= text.length - Long.BYTES; at += Long.BYTES) {
            long word = LittleEndian.getLong(text, at);
            long found = ByteWords.equalTo(word, '"') | ByteWords.equalTo(word, '\\') | ByteWords.below(word, ' ');
            if (found != 0) {
                return Math.min(to, at + ByteWords.first(found));
            }
        }
        while (at < to && !isSpecial(text[at])) {
            at++;
        }
        return Math.min(to, at);
    }

    /** Writes one character of a string in its stored spelling. */
    static void writeCharacter(int codePoint, ByteWriter out) {
        int named = MEANINGS.indexOf(codePoint);
        if (named >= 0) {
            out.writeByte('\\').writeByte(LETTERS.charAt(named));
        } else if (codePoint < ' ') {
            out.write("\\u00").write(HexFormat.of().toHexDigits((byte) codePoint));
        } else {
            out.write(Character.toString(codePoint));
        }
    }

    /** The character that a backslash and this letter stand for, or -1. */
    static int meaningOf(byte letter) {
        int named = LETTERS.indexOf(letter);
        return named >= 0 ? MEANINGS.charAt(named) : letter == '/' ? '/' : -1;
    }

    /** The value of four hex digits, or a negative number if they are not that. */
    static int hexUnit(byte[] text, int from) {
        int unit = 0;
        for (int at = from; at < from + 4; at++) {
            unit = unit << 4 | Character.digit(text[at], 16);
        }
        return unit;
    }

    private static boolean isSpecial(byte b) {
        return b == '"' || b == '\\' || (b >= 0 && b < ' ');
    }
}
