package dev.freshet.engine.expr.functions;

import dev.freshet.records.pack.Column;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Type;
import dev.freshet.records.type.Utf8;
import java.util.Arrays;

/** Steps and searches in a column's UTF-8 bytes, so that text functions need make no String. */
final class Utf8Text {
    private static final int MOST_BYTES_PER_CHARACTER = 4;

    private Utf8Text() {}

    static int characters(Column text, int row) {
        return Utf8.length(text.bytes(), text.start(row), text.end(row));
    }

    /** Where the character of this number, from 0, starts; the nearer end of the text if it has no such character. */
    static int offset(Column text, int row, long character) {
        return skip(text.bytes(), text.start(row), text.end(row), character);
    }

    /** The position so many characters on, but not past {@code end}. */
    static int skip(byte[] bytes, int from, int end, long characters) {
        int at = from;
        for (long left = characters; left > 0 && at < end; left--) {
            do {
                at++;
            } while (at < end && Utf8.isContinuation(bytes[at]));
        }
        return at;
    }

    /** Where the character before a position starts. */
    static int previous(byte[] bytes, int from) {
        int at = from - 1;
        while (Utf8.isContinuation(bytes[at])) {
            at--;
        }
        return at;
    }

    static int byteCount(Column text, int row) {
        return text.end(row) - text.start(row);
    }

    /** The first position, from {@code from} on, at which a row's text holds its part; or -1. */
    static int find(Column text, Column part, int row, int from) {
        return find(text.bytes(), from, text.end(row), part.bytes(), part.start(row), part.end(row));
    }

    static int find(byte[] text, int from, int to, byte[] part, int partFrom, int partTo) {
        int length = partTo - partFrom;
        for (int at = from; at <= to - length; at++) {
            if (length == 0
                    || (text[at] == part[partFrom] && Arrays.equals(text, at, at + length, part, partFrom, partTo))) {
                return at;
            }
        }
        return -1;
    }

    /** Whether a row's text holds its part at a position, which may lie outside it. */
    static boolean holdsAt(Column text, Column part, int row, int at) {
        int end = at + byteCount(part, row);
        return at >= text.start(row)
                && end <= text.end(row)
                && Arrays.equals(text.bytes(), at, end, part.bytes(), part.start(row), part.end(row));
    }

    /** The most bytes that a value of a text type can have. */
    static long mostBytes(Type type) {
        return type.kind() == Type.Kind.VARCHAR
                ? (long) type.precision() * MOST_BYTES_PER_CHARACTER
                : Limits.MAX_ROW_BYTES;
    }

    /** Fails a row before its result is built, where that would be too large. */
    static void checkSize(double bytes) {
        if (bytes > Limits.MAX_ROW_BYTES) {
            throw new BadValueException(
                    "the result would be over the limit of " + Limits.MAX_ROW_BYTES + " bytes for a row");
        }
    }
}
