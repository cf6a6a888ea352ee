package dev.freshet.records.json;

import static dev.freshet.records.json.JsonStrings.HEX_ESCAPE_LENGTH;

import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Utf8;

/**
 * Walks JSON text in place, and checks it against RFC 8259 but for NaN and Infinity, which Python writes. It throws
 * {@link BadValueException} at a fault, and leaves the checking of UTF-8 to its caller. It may be used again.
 *
 * <p>It is written by hand because the client, which links this module, carries no JSON library, and because Jackson
 * makes a parser for each row and a token for each member that is only to be skipped.
 */
public class JsonTokenizer {
    /** Stands for the next token where there is none. */
    public static final int END = -1;

    private static final int MAX_DEPTH = 1_000;

    byte[] text = {};
    int from;
    int to;
    int at;
    private int irregularities;

    public final void reset(byte[] json, int start, int end) {
        text = json;
        from = start;
        to = end;
        at = start;
    }

    /** The offset after what has been taken. */
    public final int position() {
        return at;
    }

    /** How much white space and how many escapes, NaNs and Infinities it has met. A value with none is in its stored form. */
    public final int irregularities() {
        return irregularities;
    }

    /** The first byte of the next token, which is not taken. */
    public final int nextToken() {
        at = afterSpace(at);
        return byteAt(at);
    }

    /** Takes the next token if it is this one. */
    public final boolean takeToken(char token) {
        boolean found = nextToken() == token;
        at += found ? 1 : 0;
        return found;
    }

    public final void require(boolean holds, String expected) {
        if (!holds) {
            throw refusal("expected " + expected);
        }
    }

    /** Takes a value that lies within so many objects and arrays. */
    public final void skipValue(int depth) {
        at = afterValue(afterSpace(at), depth);
    }

    /** Takes the string whose opening quote is the next token. */
    public final void skipString() {
        at = afterString(at + 1);
    }

    /** Writes the text of a string that has been taken, given where its opening quote is. */
    public final void writeText(int quote, ByteWriter out) {
        int resume = at;
        at = quote + 1;
        try {
            while (true) {
                int special = JsonStrings.nextSpecial(text, at, to);
                out.write(text, at, special);
                at = special;
                if (text[at] == '"') {
                    return;
                }
                Utf8.write(Character.toString(takeEscape()), out);
            }
        } finally {
            at = resume;
        }
    }

    /** Is called after white space that began at {@code start}. */
    void onWhiteSpace(int start) {}

    /** Is called after an escape that began at {@code start}. The character may be half of a surrogate pair. */
    void onEscape(int start, int codePoint) {}

    /** Is called at NaN or Infinity. */
    void onNonFinite() {}

    /** What a refusal starts with. */
    String verdict() {
        return "the row is not valid JSON";
    }

    final BadValueException refusal(String reason) {
        String place = at < to ? "at character " + (Utf8.length(text, from, at) + 1) : "at its end";
        return new BadValueException(verdict() + ": " + place + ", " + reason);
    }

    // The methods from here on take an offset and return one, since a field would be stored at every byte.

    /** Takes an offset within a string. */
    final int afterString(int start) {
        int next = JsonStrings.nextSpecial(text, start, to);
        while (byteAt(next) != '"') {
            at = next;
            require(next < to, "a closing quote");
            require(text[next] == '\\', "an escape in place of the control character");
            irregularities++;
            onEscape(next, takeEscape());
            next = JsonStrings.nextSpecial(text, at, to);
        }
        return next + 1;
    }

    private int afterValue(int start, int depth) {
        return switch (byteAt(start)) {
            case '"' -> afterString(start + 1);
            case '{', '[' -> afterContainer(start, depth);
            case 't' -> afterWord(start, "true");
            case 'f' -> afterWord(start, "false");
            case 'n' -> afterWord(start, "null");
            default -> afterNumber(start);
        };
    }

    private int afterContainer(int start, int depth) {
        if (depth >= MAX_DEPTH) {
            at = start;
            throw refusal("it is nested more than " + MAX_DEPTH + " deep");
        }
        boolean object = text[start] == '{';
        char closing = object ? '}' : ']';
        int next = afterSpace(start + 1);
        if (byteAt(next) == closing) {
            return next + 1;
        }
        while (true) {
            if (object) {
                next = afterString(after('"', next, "a name in double quotes"));
                next = afterSpace(after(':', afterSpace(next), "a colon"));
            }
            next = afterSpace(afterValue(next, depth + 1));
            if (byteAt(next) != ',') {
                return after(closing, next, object ? "a comma or }" : "a comma or ]");
            }
            next = afterSpace(next + 1);
        }
    }

    private int afterNumber(int start) {
        int next = byteAt(start) == '-' ? start + 1 : start;
        int first = byteAt(next);
        if (first == 'I' || (first == 'N' && next == start)) {
            at = next;
            irregularities++;
            onNonFinite();
            return afterWord(next, first == 'I' ? "Infinity" : "NaN");
        }
        next = first == '0' ? next + 1 : afterDigits(next, next > start ? "a digit" : "a value");
        if (byteAt(next) == '.') {
            next = afterDigits(next + 1, "a digit");
        }
        if (byteAt(next) == 'e' || byteAt(next) == 'E') {
            boolean signed = byteAt(next + 1) == '+' || byteAt(next + 1) == '-';
            next = afterDigits(next + (signed ? 2 : 1), "a digit");
        }
        return next;
    }

    private int afterDigits(int start, String expected) {
        int next = start;
        while (next < to && text[next] >= '0' && text[next] <= '9') {
            next++;
        }
        if (next == start) {
            throw missing(expected, start);
        }
        return next;
    }

    private int afterWord(int start, String word) {
        for (int i = 0; i < word.length(); i++) {
            if (byteAt(start + i) != word.charAt(i)) {
                throw missing("a value", start);
            }
        }
        return start + word.length();
    }

    private int after(char token, int start, String expected) {
        if (byteAt(start) != token) {
            throw missing(expected, start);
        }
        return start + 1;
    }

    private int afterSpace(int start) {
        if (start >= to || !isSpace(text[start])) {
            return start;
        }
        at = start;
        while (at < to && isSpace(text[at])) {
            at++;
        }
        irregularities++;
        onWhiteSpace(start);
        return at;
    }

    private int byteAt(int offset) {
        return offset < to ? text[offset] & 0xFF : END;
    }

    private BadValueException missing(String expected, int offset) {
        at = offset;
        return refusal("expected " + expected);
    }

    /** Returns the character that the escape stands for. */
    private int takeEscape() {
        int meaning = at + 1 < to ? JsonStrings.meaningOf(text[at + 1]) : -1;
        if (meaning >= 0) {
            at += 2;
            return meaning;
        }
        int first = hexUnit();
        require(first >= 0, "an escape such as \\n or \\u00e9");
        at += HEX_ESCAPE_LENGTH;
        int second = hexUnit();
        if (second < 0 || !Character.isSurrogatePair((char) first, (char) second)) {
            return first;
        }
        at += HEX_ESCAPE_LENGTH;
        return Character.toCodePoint((char) first, (char) second);
    }

    /** The value of the escape with four hex digits that comes next. If none does, it is negative. */
    private int hexUnit() {
        boolean begun = to - at >= HEX_ESCAPE_LENGTH && text[at] == '\\' && text[at + 1] == 'u';
        return begun ? JsonStrings.hexUnit(text, at + 2) : -1;
    }

    static boolean isSpace(byte b) {
        return b <= ' ' && (b == ' ' || b == '\n' || b == '\r' || b == '\t');
    }
}
