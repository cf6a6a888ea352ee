package dev.freshet.formats.input;

import static dev.freshet.records.bytes.ByteWords.ONES;
import static dev.freshet.records.bytes.ByteWords.firstZero;

import dev.freshet.records.bytes.ByteWords;
import dev.freshet.records.bytes.LittleEndian;

/** Finds bytes eight at a time. The arrays that it searches have {@link #PADDING} spare bytes after their content. */
public final class ByteSearch {
    public static final int PADDING = Long.BYTES;

    /** As a factor, it moves the high bits of all eight bytes into the top byte. */
    private static final long GATHER_HIGH_BITS = 0x0002040810204081L;

    /** Sets the bit that tells a small letter from its capital. */
    private static final long LOWER_CASE = ONES * ' ';

    private static final int STRETCH_BYTES = 128;

    private ByteSearch() {}

    /** Where the byte first is, else {@code to}. */
    public static int indexOf(byte[] bytes, int from, int to, byte wanted) {
        return indexOfEither(bytes, from, to, wanted, wanted);
    }

    /** Where either byte first is, else {@code to}. */
    public static int indexOfEither(byte[] bytes, int from, int to, byte one, byte other) {
        long ones = ONES * (one & 0xFF);
        long others = ONES * (other & 0xFF);
        for (int at = from; at < to; at += Long.BYTES) {
            long word = LittleEndian.getLong(bytes, at);
            long found = firstZero(word ^ ones) | firstZero(word ^ others);
            if (found != 0) {
                return Math.min(to, at + ByteWords.first(found));
            }
        }
        return to;
    }

    /** Whether a backslash is among the bytes, or the word NULL in any case. */
    public static boolean hasBackslashOrNull(byte[] bytes, int from, int to) {
        for (int stretch = from; stretch < to; stretch += STRETCH_BYTES) {
            if (isSurelyPlain(bytes, stretch, to)) {
                continue;
            }
            for (int at = stretch; at < Math.min(to, stretch + STRETCH_BYTES); at++) {
                if (bytes[at] == '\\' || (at + Integer.BYTES <= to && isNull(bytes, at))) {
                    return true;
                }
            }
        }
        return false;
    }

    /**
     * Whether a whole stretch lies before {@code to}, and has no backslash and no "nu". It has no branch, which is what
     * makes it quick. Bytes beyond ASCII may make it say no wrongly, but never yes.
     */
    private static boolean isSurelyPlain(byte[] bytes, int from, int to) {
        if (to - from <= STRETCH_BYTES) {
            return false;
        }
        long marks = 0;
        for (int at = 0; at < STRETCH_BYTES; at += Long.BYTES) {
            long word = LittleEndian.getLong(bytes, from + at);
            long next = LittleEndian.getLong(bytes, from + at + 1);
            long pairs = ((word | LOWER_CASE) ^ (ONES * 'n')) | ((next | LOWER_CASE) ^ (ONES * 'u'));
            marks |= ((word ^ (ONES * '\\')) - ONES) | (pairs - ONES);
        }
        return (marks & ByteWords.HIGH_BITS) == 0;
    }

    private static boolean isNull(byte[] bytes, int at) {
        return (int) (LittleEndian.getLong(bytes, at) | LOWER_CASE) == ('n' | 'u' << 8 | 'l' << 16 | 'l' << 24);
    }

    /** Of the next 64 bytes before {@code to}, a bit for each that is the wanted one. The first has the lowest. */
    public static long bitmap(byte[] bytes, int from, int to, byte wanted) {
        int count = Math.min(Long.SIZE, to - from);
        long bitmap = 0;
        for (int done = 0; done < count; done += Long.BYTES) {
            long found = ByteWords.equalTo(LittleEndian.getLong(bytes, from + done), wanted & 0xFF);
            bitmap |= ((found * GATHER_HIGH_BITS) >>> (Long.SIZE - Byte.SIZE)) << done;
        }
        return bitmap & (-1L >>> (Long.SIZE - count));
    }

    /** Where the first byte that is not a space is, else {@code to}. */
    public static int skipSpaces(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && bytes[at] == ' ') {
            at++;
        }
        return at;
    }

    /** Where the first byte that is not NUL is, else {@code to}. */
    public static int skipNuls(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && bytes[at] == 0) {
            at++;
        }
        return at;
    }
}
