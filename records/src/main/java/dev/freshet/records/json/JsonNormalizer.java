package dev.freshet.records.json;

import static dev.freshet.records.json.JsonStrings.HEX_ESCAPE_LENGTH;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.records.Messages;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.LittleEndian;
import dev.freshet.records.bytes.Utf8;
import dev.freshet.records.type.BadValueException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Checks JSON text against RFC 8259, and gives it the form in which it is stored: no white space between tokens, and
 * strings spelled as {@link JsonStrings} says. Numbers keep every digit and members keep their order. Two values are
 * equal when these forms are.
 *
 * <p>It is written by hand because the client, which links this module, carries no JSON library, and because text
 * that is in this form already, as most is, then takes one pass and one copy.
 */
public final class JsonNormalizer {
    private static final int MAX_DEPTH = 1_000;
    private static final int END = -1;
    private static final int SHOWN_BYTES = 400;

    private final byte[] text;
    private final int from;
    private final int to;
    /** Null if the text has to be in the stored form already. */
    private final @Nullable ByteWriter out;

    private int at;
    /** The text before this has been written, or left out. */
    private int written;

    private JsonNormalizer(byte[] text, int from, int to, @Nullable ByteWriter out) {
        if (!Utf8.isValid(text, from, to)) {
            throw new BadValueException("the JSON is not valid UTF-8");
        }
        this.text = text;
        this.from = from;
        this.to = to;
        this.out = out;
        this.at = from;
        this.written = from;
    }

    /** Writes the stored form of one JSON value. After a {@link BadValueException}, a part may have been written. */
    public static void normalize(byte[] text, int from, int to, ByteWriter out) {
        JsonNormalizer json = new JsonNormalizer(text, from, to, out);
        json.document();
        out.write(text, json.written, to);
    }

    /**
     * As {@link #normalize}, for a value whose grammar a parser has checked. What parsers let through is still refused:
     * NaN, Infinity, half of a surrogate pair, and bytes that are not UTF-8.
     */
    public static void normalizeParsed(byte[] text, int from, int to, ByteWriter out) {
        JsonNormalizer json = new JsonNormalizer(text, from, to, out);
        json.tokens();
        out.write(text, json.written, to);
    }

    /** Throws {@link BadValueException} unless the text is one JSON value in the stored form. */
    public static void requireNormal(byte[] text, int from, int to) {
        new JsonNormalizer(text, from, to, null).document();
    }

    private void tokens() {
        while (at < to) {
            if (skipPlainWords()) {
                restOfString();
            } else if (at < to) {
                token();
            }
        }
    }

    /** Moves on to the next byte that may have to be changed or refused. Returns whether that lies in a string. */
    private boolean skipPlainWords() {
        long strings = 0;
        int end = Math.min(to, text.length - Long.BYTES);
        for (int word = at; word < end; word += Long.BYTES) {
            long bytes = LittleEndian.getLong(text, word);
            strings = JsonWords.inStrings(bytes, strings);
            long unwanted =
                    JsonWords.below(bytes, ' ' + 1) | JsonWords.equalTo(bytes, 'N') | JsonWords.equalTo(bytes, 'I');
            int plain = JsonWords.first((unwanted & ~strings) | JsonWords.equalTo(bytes, '\\'));
            at = Math.min(to, word + plain);
            if (plain < Long.BYTES) {
                return at < to && text[at] == '\\';
            }
        }
        return at < to && strings < 0;
    }

    private void token() {
        byte next = text[at];
        if (next == '"') {
            string();
        } else if (isSpace(next)) {
            skipSpace();
        } else if (next == 'N' || next == 'I') {
            throw refusal("JSON has no NaN or Infinity");
        } else {
            at++;
        }
    }

    private void document() {
        value(0);
        if (nextToken() != END) {
            throw refusal("more follows the value");
        }
    }

    private void value(int depth) {
        if (depth > MAX_DEPTH) {
            throw refusal("it is nested more than " + MAX_DEPTH + " deep");
        }
        switch (nextToken()) {
            case '{' -> object(depth);
            case '[' -> array(depth);
            case '"' -> string();
            case 't' -> word("true");
            case 'f' -> word("false");
            case 'n' -> word("null");
            default -> number();
        }
    }

    private void object(int depth) {
        at++;
        if (takeToken('}')) {
            return;
        }
        do {
            require(nextToken() == '"', "a name in double quotes");
            string();
            require(takeToken(':'), "a colon");
            value(depth + 1);
        } while (takeToken(','));
        require(takeToken('}'), "a comma or }");
    }

    private void array(int depth) {
        at++;
        if (takeToken(']')) {
            return;
        }
        do {
            value(depth + 1);
        } while (takeToken(','));
        require(takeToken(']'), "a comma or ]");
    }

    private void word(String word) {
        for (int i = 0; i < word.length(); i++) {
            require(at + i < to && text[at + i] == word.charAt(i), "a value");
        }
        at += word.length();
    }

    private void number() {
        boolean negative = take('-');
        require(take('0') || digits(), negative ? "a digit" : "a value");
        if (take('.')) {
            require(digits(), "a digit");
        }
        if (take('e') || take('E')) {
            if (!take('+')) {
                take('-');
            }
            require(digits(), "a digit");
        }
    }

    private boolean digits() {
        int first = at;
        while (at < to && text[at] >= '0' && text[at] <= '9') {
            at++;
        }
        return at > first;
    }

    private void string() {
        at++;
        restOfString();
    }

    private void restOfString() {
        at = JsonStrings.nextSpecial(text, at, to);
        while (!take('"')) {
            require(at < to, "a closing quote");
            require(text[at] == '\\', "an escape in place of the control character");
            escape();
            at = JsonStrings.nextSpecial(text, at, to);
        }
    }

    private void escape() {
        int start = at;
        int meaning = at + 1 < to ? JsonStrings.meaningOf(text[at + 1]) : -1;
        if (meaning < 0) {
            respell(start, hexCharacter());
            return;
        }
        at += 2;
        if (meaning == '/') {
            respell(start, meaning);
        }
    }

    private int hexCharacter() {
        int first = hexUnit();
        require(first >= 0, "an escape such as \\n or \\u00e9");
        if (!Character.isSurrogate((char) first)) {
            return first;
        }
        int second = hexUnit();
        if (second < 0 || !Character.isSurrogatePair((char) first, (char) second)) {
            throw refusal("a string holds half of a surrogate pair");
        }
        return Character.toCodePoint((char) first, (char) second);
    }

    /** Takes an escape with four hex digits. If none comes next, it returns a negative number. */
    private int hexUnit() {
        boolean begun = to - at >= HEX_ESCAPE_LENGTH && text[at] == '\\' && text[at + 1] == 'u';
        int unit = begun ? JsonStrings.hexUnit(text, at + 2) : -1;
        at += unit < 0 ? 0 : HEX_ESCAPE_LENGTH;
        return unit;
    }

    /** Puts the stored spelling of a character in place of the escape that has just been read. */
    private void respell(int start, int codePoint) {
        ByteWriter spelling = new ByteWriter(HEX_ESCAPE_LENGTH);
        JsonStrings.writeCharacter(codePoint, spelling);
        if (!Arrays.equals(text, start, at, spelling.array(), 0, spelling.size())) {
            leaveOut(start).write(spelling.array(), 0, spelling.size());
        }
    }

    private boolean takeToken(char token) {
        boolean found = nextToken() == token;
        at += found ? 1 : 0;
        return found;
    }

    private boolean take(char expected) {
        boolean found = at < to && text[at] == expected;
        at += found ? 1 : 0;
        return found;
    }

    /** The first byte of the next token, which is not taken. */
    private int nextToken() {
        if (at < to && isSpace(text[at])) {
            skipSpace();
        }
        return at < to ? text[at] & 0xFF : END;
    }

    private void skipSpace() {
        int start = at;
        while (at < to && isSpace(text[at])) {
            at++;
        }
        leaveOut(start);
    }

    /** Drops what has been read since {@code start}, and returns where its replacement may be written. */
    private ByteWriter leaveOut(int start) {
        if (out == null) {
            throw new BadValueException("the JSON has white space or an escape that its stored form has not");
        }
        out.write(text, written, start);
        written = at;
        return out;
    }

    private static boolean isSpace(byte b) {
        return b <= ' ' && (b == ' ' || b == '\n' || b == '\r' || b == '\t');
    }

    private void require(boolean holds, String expected) {
        if (!holds) {
            throw refusal("expected " + expected);
        }
    }

    private BadValueException refusal(String reason) {
        String shown = new String(text, from, Math.min(to - from, SHOWN_BYTES), UTF_8);
        String place = at < to ? "at character " + (Utf8.length(text, from, at) + 1) : "at its end";
        return new BadValueException(Messages.quote(shown) + " is not JSON: " + place + ", " + reason);
    }
}
