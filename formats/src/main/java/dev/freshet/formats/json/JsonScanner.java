package dev.freshet.formats.json;

import dev.freshet.formats.input.ByteSearch;
import dev.freshet.formats.input.RecordScanner;
import dev.freshet.formats.input.UnusableFileException;
import dev.freshet.records.type.Limits;

/**
 * Finds where each of a file's JSON objects ends, without reading its members.
 *
 * <p>On {@link Shape#LINES lines}, a broken object costs its line and no more. In the other shapes nothing tells where
 * the next object starts, and one that lies within the broken one could pass for a row. So damage fails the file.
 */
final class JsonScanner extends RecordScanner {
    /** How a file's objects follow one another. */
    enum Shape {
        /** Each is on one line. A line may hold several. */
        LINES,
        /** They are run together, or spread over lines. */
        SEQUENCE,
        ARRAY
    }

    private static final int BROKEN = -3;

    private final Shape shape;
    private final boolean numbersObjects;

    /** With {@code numbersObjects}, each object counts as a line. */
    JsonScanner(byte lineEnd, Shape shape, boolean numbersObjects) {
        super(lineEnd);
        this.shape = shape;
        this.numbersObjects = numbersObjects;
    }

    /** Where the text of the record at {@code from} starts: past white space and, but for lines, what parts objects. */
    static int skipSeparators(byte[] bytes, int from, int to, Shape shape) {
        int at = from;
        while (at < to && isSeparator(bytes[at], shape)) {
            at++;
        }
        return at;
    }

    @Override
    public int findEnd(byte[] bytes, int from, int to, boolean nothingFollows) {
        lineEnds = 0;
        linesBefore = 0;
        return shape == Shape.LINES
                ? endOnLine(bytes, from, to, nothingFollows)
                : endOfNext(bytes, from, to, nothingFollows);
    }

    /** Where the object at {@code from} ends; negative if it is broken or goes on past {@code to}. */
    int endOfObject(byte[] bytes, int from, int to) {
        int depth = 0;
        for (int at = from; at < to; at++) {
            byte code = bytes[at];
            if (code == '"') {
                at = endOfString(bytes, at + 1, to);
                if (at < 0) {
                    return at;
                }
            } else if (code == '{' || code == '[') {
                depth++;
            } else if ((code == '}' || code == ']') && --depth == 0) {
                return code == '}' ? at : BROKEN;
            } else if (code == lineEnd && shape == Shape.LINES) {
                return BROKEN;
            } else if (code == lineEnd) {
                lineEnds++;
            }
        }
        return NEEDS_MORE;
    }

    /** Within one object, no brace opens right after one has closed. So most lines need no closer look. */
    private int endOnLine(byte[] bytes, int from, int to, boolean nothingFollows) {
        int at = ByteSearch.indexOfEither(bytes, from, to, lineEnd, (byte) '}');
        while (at < to && bytes[at] != lineEnd && !opensNext(bytes, at, to)) {
            at = ByteSearch.indexOfEither(bytes, at + 1, to, lineEnd, (byte) '}');
        }
        if (at < to && bytes[at] != lineEnd) {
            int end = endOfObject(bytes, from, to);
            if (end >= 0 && opensNext(bytes, end, to)) {
                return end;
            }
            at = ByteSearch.indexOf(bytes, at, to, lineEnd);
        }
        return endAtLine(at, to, nothingFollows);
    }

    private int endOfNext(byte[] bytes, int from, int to, boolean nothingFollows) {
        int start = skipSeparators(bytes, from, to, shape);
        for (int at = from; at < start; at++) {
            lineEnds += bytes[at] == lineEnd ? 1 : 0;
        }
        linesBefore = lineEnds;
        int end = start == to ? NEEDS_MORE : bytes[start] == '{' ? endOfObject(bytes, start, to) : BROKEN;
        if (numbersObjects) {
            linesBefore = 0;
            lineEnds = 1;
        }
        if (end == BROKEN) {
            throw new UnusableFileException("what follows is not a well-formed JSON object; mend the file");
        } else if (end >= 0 || !nothingFollows) {
            return end;
        } else if (to - from > Limits.MAX_ROW_BYTES) {
            throw new UnusableFileException("an object does not end within " + Limits.MAX_ROW_BYTES
                    + " bytes, the limit for a row; a file must be the rows' objects, or an array of them");
        } else if (shape == Shape.ARRAY && (start < to || ByteSearch.indexOf(bytes, from, to, (byte) ']') == to)) {
            throw new UnusableFileException("its array does not close, so the file is cut short; get a whole copy");
        }
        return start == to ? NO_RECORD : to;
    }

    private int endOfString(byte[] bytes, int from, int to) {
        int at = ByteSearch.indexOfEither(bytes, from, to, (byte) '"', lineEnd);
        while (at < to && bytes[at] == '"' && isEscaped(bytes, at)) {
            at = ByteSearch.indexOfEither(bytes, at + 1, to, (byte) '"', lineEnd);
        }
        return at == to ? NEEDS_MORE : bytes[at] == lineEnd ? BROKEN : at;
    }

    /** The string's opening quote ends the search. */
    private static boolean isEscaped(byte[] bytes, int quote) {
        int at = quote;
        while (bytes[at - 1] == '\\') {
            at--;
        }
        return (quote - at) % 2 == 1;
    }

    private static boolean opensNext(byte[] bytes, int closingBrace, int to) {
        int next = ByteSearch.skipSpaces(bytes, closingBrace + 1, to);
        return next < to && bytes[next] == '{';
    }

    /** Control characters include the NULs that a crash leaves, and the record separator of JSON text sequences. */
    private static boolean isSeparator(byte code, Shape shape) {
        return (code >= 0 && code <= ' ')
                || (code == ',' && shape != Shape.LINES)
                || ((code == '[' || code == ']') && shape == Shape.ARRAY);
    }
}
