package dev.freshet.records.json;

import static dev.freshet.records.json.JsonStrings.HEX_ESCAPE_LENGTH;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.records.Messages;
import dev.freshet.records.bytes.ByteWords;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.LittleEndian;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Utf8;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Checks JSON text against RFC 8259, and gives it the form in which it is stored: no white space between tokens, and
 * strings spelled as {@link JsonStrings} says. Numbers keep every digit and members keep their order. Two values are
 * equal when these forms are.
 */
public final class JsonNormalizer extends JsonTokenizer {
    private static final int SHOWN_BYTES = 400;

    /** Null if the text has to be in the stored form already. */
    private final @Nullable ByteWriter out;

    /** The text before this has been written, or left out. */
    private int written;

    private JsonNormalizer(byte[] text, int from, int to, @Nullable ByteWriter out) {
        if (!Utf8.isValid(text, from, to)) {
            throw new BadValueException("the JSON is not valid UTF-8");
        }
        reset(text, from, to);
        this.out = out;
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
                at = afterString(at);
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
                    ByteWords.below(bytes, ' ' + 1) | ByteWords.equalTo(bytes, 'N') | ByteWords.equalTo(bytes, 'I');
            int plain = ByteWords.first((unwanted & ~strings) | ByteWords.equalTo(bytes, '\\'));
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
            skipString();
        } else if (isSpace(next)) {
            nextToken();
        } else if (next == 'N' || next == 'I') {
            onNonFinite();
        } else {
            at++;
        }
    }

    private void document() {
        skipValue(0);
        if (nextToken() != END) {
            throw refusal("more follows the value");
        }
    }

    @Override
    void onWhiteSpace(int start) {
        leaveOut(start);
    }

    /** Puts the stored spelling of the character in place of its escape. */
    @Override
    void onEscape(int start, int codePoint) {
        if (Character.getType(codePoint) == Character.SURROGATE) {
            throw refusal("a string holds half of a surrogate pair");
        } else if (at - start == 2 && codePoint != '/') {
            return;
        }
        ByteWriter spelling = new ByteWriter(HEX_ESCAPE_LENGTH);
        JsonStrings.writeCharacter(codePoint, spelling);
        if (!Arrays.equals(text, start, at, spelling.array(), 0, spelling.size())) {
            leaveOut(start).write(spelling.array(), 0, spelling.size());
        }
    }

    @Override
    void onNonFinite() {
        throw refusal("JSON has no NaN or Infinity");
    }

    @Override
    String verdict() {
        return Messages.quote(new String(text, from, Math.min(to - from, SHOWN_BYTES), UTF_8)) + " is not JSON";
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
}
