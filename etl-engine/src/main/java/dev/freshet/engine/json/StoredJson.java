package dev.freshet.engine.json;

import dev.freshet.records.bytes.ByteWords;
import dev.freshet.records.bytes.LittleEndian;
import dev.freshet.records.json.JsonStrings;
import dev.freshet.records.json.JsonWords;

/**
 * Moves about in the bytes of a {@code json} column. A value is named by the offset of its first byte.
 *
 * <p>No library serves here: each makes a parser or a tree for every value, checks the grammar again and decodes the
 * names. These bytes are known to be valid and to have no white space, and equal names have equal bytes, so passing
 * over a value takes no more than finding quotes and counting brackets.
 */
public final class StoredJson {
    /** The offset of a value that is not there. */
    public static final int ABSENT = -1;

    private StoredJson() {}

    public static boolean isArray(byte[] json, int value) {
        return json[value] == '[';
    }

    public static boolean isObject(byte[] json, int value) {
        return json[value] == '{';
    }

    public static boolean isString(byte[] json, int value) {
        return json[value] == '"';
    }

    public static boolean isNull(byte[] json, int value) {
        return json[value] == 'n';
    }

    /** Where a value ends. {@code limit} is the end of the row's whole value, since nothing else closes a lone number. */
    public static int end(byte[] json, int value, int limit) {
        if (isString(json, value)) {
            return JsonStrings.end(json, value);
        } else if (isArray(json, value) || isObject(json, value)) {
            return endOfContainer(json, value);
        }
        int at = value + 1;
        while (at < limit && json[at] != ',' && json[at] != '}' && json[at] != ']') {
            at++;
        }
        return at;
    }

    public static int firstElement(byte[] json, int array) {
        return json[array + 1] == ']' ? ABSENT : array + 1;
    }

    /** What follows the element or member that ends here, in the same array or object. */
    public static int next(byte[] json, int end) {
        return json[end] == ',' ? end + 1 : ABSENT;
    }

    /** What follows this element or member's value. */
    static int sibling(byte[] json, int value) {
        return next(json, end(json, value, json.length));
    }

    public static int length(byte[] json, int array) {
        int elements = 0;
        for (int element = firstElement(json, array); element != ABSENT; element = sibling(json, element)) {
            elements++;
        }
        return elements;
    }

    /** The element with this index, which counts from 0. */
    static int element(byte[] json, int array, int index) {
        int element = index < 0 ? ABSENT : firstElement(json, array);
        for (int left = index; left > 0 && element != ABSENT; left--) {
            element = sibling(json, element);
        }
        return element;
    }

    /** The value of the first member with this name, which is given as it is stored, in its quotes. */
    static int member(byte[] json, int object, byte[] name) {
        int member = json[object + 1] == '}' ? ABSENT : object + 1;
        while (member != ABSENT) {
            if (isNamed(json, member, name)) {
                return member + name.length + 1;
            }
            member = sibling(json, JsonStrings.end(json, member) + 1);
        }
        return ABSENT;
    }

    /** Two names that differ do so at the shorter one's closing quote, if not before, so this stays within both. */
    private static boolean isNamed(byte[] json, int member, byte[] name) {
        int same = 1;
        while (same < name.length && json[member + same] == name[same]) {
            same++;
        }
        return same == name.length;
    }

    private static int endOfContainer(byte[] json, int container) {
        int depth = 0;
        long strings = 0;
        for (int at = container; at <= json.length - Long.BYTES; at += Long.BYTES) {
            long word = LittleEndian.getLong(json, at);
            if (ByteWords.equalTo(word, '\\') != 0) {
                break;
            }
            strings = JsonWords.inStrings(word, strings);
            long opening = JsonWords.brackets(word, '{');
            for (long left = (opening | JsonWords.brackets(word, '}')) & ~strings; left != 0; left &= left - 1) {
                depth += (Long.lowestOneBit(left) & opening) != 0 ? 1 : -1;
                if (depth == 0) {
                    return at + ByteWords.first(left) + 1;
                }
            }
        }
        return endByTokens(json, container);
    }

    /** For a container that has escapes, or that ends in the last bytes of the column. */
    private static int endByTokens(byte[] json, int container) {
        int at = container + 1;
        for (int depth = 1; depth > 0; ) {
            byte next = json[at];
            if (next == '"') {
                at = JsonStrings.end(json, at);
                continue;
            } else if (next == '{' || next == '[') {
                depth++;
            } else if (next == '}' || next == ']') {
                depth--;
            }
            at++;
        }
        return at;
    }
}
