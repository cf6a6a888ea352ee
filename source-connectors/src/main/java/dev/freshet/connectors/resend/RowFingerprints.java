package dev.freshet.connectors.resend;

import static dev.freshet.records.bytes.Digest.mix;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.records.block.Changes;
import dev.freshet.records.block.UnreadableRow;
import dev.freshet.records.bytes.ByteWords;
import dev.freshet.records.bytes.Digest;
import dev.freshet.records.bytes.LittleEndian;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Gives each row of a file a fingerprint of 64 bits. It is made from the row's values, so it outlasts a program that
 * saves the file with other line ends, quotes, delimiters or number formats. An unreadable row has only its text to go by.
 * Fingerprints are stored, so the arithmetic must stay as it is in every release.
 */
final class RowFingerprints {
    /** Set in the fingerprint of a row that could not be read. */
    static final long UNREADABLE = 1;
    /** Never set in a fingerprint, so that {@link SentRows} can use it. */
    static final long SPARE_BIT = 2;

    private static final long CARRIAGE_RETURNS = '\r' * ByteWords.ONES;
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    private final Schema columns;
    private final long[] salts;

    /** Only these columns count. */
    RowFingerprints(Schema columns) {
        this.columns = columns;
        this.salts = columns.names().stream().mapToLong(Digest::fingerprint).toArray();
    }

    Schema columns() {
        return columns;
    }

    /** Whether rows of a source with these columns get the fingerprints that they got before. */
    boolean suit(Schema source) {
        return columns.fields().stream()
                .allMatch(field -> source.has(field.name()) && areAlike(field, source.field(field.name())));
    }

    /** Those of all rows, readable or not, in the order of their lines. */
    long[] of(Changes changes) {
        long[] readable = of(changes.rows());
        if (changes.unreadable().isEmpty()) {
            return readable;
        }
        BitSet unreadable = unreadablePlaces(changes);
        long[] all = new long[readable.length + changes.unreadable().size()];
        for (int place = 0, row = 0; place < all.length; place++) {
            all[place] = unreadable.get(place)
                    ? ofUnreadable(changes.unreadable().get(place - row).text())
                    : readable[row++];
        }
        return all;
    }

    long[] of(RowPack rows) {
        long[] sums = new long[rows.size()];
        for (int column = 0; column < columns.size(); column++) {
            add(rows.column(columns.field(column).name()), salts[column], sums);
        }
        for (int row = 0; row < sums.length; row++) {
            sums[row] = mix(sums[row]) & ~(UNREADABLE | SPARE_BIT);
        }
        return sums;
    }

    static long ofUnreadable(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return (mix(hashOfText(bytes, 0, bytes.length)) & ~SPARE_BIT) | UNREADABLE;
    }

    /** The rows at the chosen places, as {@link #of(Changes)} counts them. */
    static Changes select(Changes changes, BitSet places) {
        BitSet unreadable = unreadablePlaces(changes);
        List<UnreadableRow> chosenUnreadable = new ArrayList<>();
        int[] chosen = new int[changes.rows().size()];
        int count = 0;
        for (int place = 0, row = 0; place < places.length(); place++) {
            if (places.get(place) && unreadable.get(place)) {
                chosenUnreadable.add(changes.unreadable().get(place - row));
            } else if (places.get(place)) {
                chosen[count++] = row;
            }
            row += unreadable.get(place) ? 0 : 1;
        }
        int[] rows = Arrays.copyOf(chosen, count);
        return new Changes(
                changes.source(),
                changes.origin(),
                changes.rows().select(rows),
                changes.notes().select(rows),
                chosenUnreadable);
    }

    private static BitSet unreadablePlaces(Changes changes) {
        Column lines = changes.notes().column(Changes.LINE);
        BitSet places = new BitSet();
        int row = 0;
        int earlier = 0;
        for (UnreadableRow unreadable : changes.unreadable()) {
            while (row < lines.size() && lines.getLong(row) < unreadable.line()) {
                row++;
            }
            places.set(row + earlier++);
        }
        return places;
    }

    /** Empty text counts as NULL, since a spreadsheet saves the two alike. */
    private static void add(Column values, long salt, long[] sums) {
        if (values.type().isVariableWidth()) {
            byte[] bytes = values.bytes();
            for (int row = 0; row < sums.length; row++) {
                int start = values.start(row);
                int end = values.end(row);
                sums[row] += start == end || values.isNull(row) ? 0 : mix(salt + hashOfText(bytes, start, end));
            }
            return;
        }
        for (int row = 0; row < sums.length; row++) {
            long value = values.isWide(row)
                    ? Digest.fingerprint(values.getUnscaled(row).toString())
                    : values.getLong(row);
            sums[row] += values.isNull(row) ? 0 : mix(salt + value);
        }
    }

    /** It passes over carriage returns, which an editor may add to the line ends within a value. */
    private static long hashOfText(byte[] bytes, int from, int to) {
        long hash = (long) to - from;
        for (int at = from; at < to; at += Long.BYTES) {
            long word = word(bytes, at, to);
            if (ByteWords.firstZero(word ^ CARRIAGE_RETURNS) != 0) {
                return hashWithoutReturns(bytes, from, to);
            }
            hash = (hash ^ word) * MULTIPLIER;
            hash ^= hash >>> Integer.SIZE;
        }
        return hash;
    }

    private static long hashWithoutReturns(byte[] bytes, int from, int to) {
        byte[] kept = new byte[to - from];
        int length = 0;
        for (int at = from; at < to; at++) {
            if (bytes[at] != '\r') {
                kept[length++] = bytes[at];
            }
        }
        return hashOfText(kept, 0, length);
    }

    /** Up to eight bytes, filled up with zeros. */
    private static long word(byte[] bytes, int at, int to) {
        int count = Math.min(Long.BYTES, to - at);
        if (at + Long.BYTES <= bytes.length) {
            return LittleEndian.getLong(bytes, at) & (-1L >>> (Long.SIZE - Byte.SIZE * count));
        }
        return LittleEndian.getLong(Arrays.copyOfRange(bytes, at, at + Long.BYTES), 0)
                & ((1L << (Byte.SIZE * count)) - 1);
    }

    private static boolean areAlike(Field before, Field now) {
        Type one = before.type();
        Type other = now.type();
        return one.equals(other)
                || (one.isText() && other.isText())
                || (one.isExactNumber() && other.isExactNumber() && one.scale() == other.scale());
    }
}
