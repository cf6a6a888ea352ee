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
        for (int at = nextBackslashOrNu(bytes, from, to); at < to; at = nextBackslashOrNu(bytes, at + 1, to)) {
            if (bytes[at] == '\\' || (at + 3 < to && (bytes[at + 2] | ' ') == 'l' && (bytes[at + 3] | ' ') == 'l')) {
                return true;
            }
        }
        return false;
    }

    /** Words overlap by a byte, so that each pair of letters lies within one. */
    private static int nextBackslashOrNu(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at += Long.BYTES - 1) {
            long word = LittleEndian.getLong(bytes, at);
            long lowerCase = word | (ONES * ' ');
            long pairs = (lowerCase ^ (ONES * 'n')) | ((lowerCase >>> Byte.SIZE) ^ (ONES * 'u'));
            long found = firstZero(word ^ (ONES * '\\')) | firstZero(pairs);
            if (found != 0) {
                return Math.min(to, at + ByteWords.first(found));
            }
        }
        return to;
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
