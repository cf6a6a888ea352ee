package dev.freshet.records.pack;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.bytes.LittleEndian;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A pack as bytes. The schema and the format's version belong to whatever holds the pack; causes are not kept.
 *
 * <pre>
 * pack    = rows (unsigned), retractions (bitmap), column...
 * column  = nulls (bitmap), then by type:
 *             fixed width     numbers
 *             variable width  runs
 *             decimal         numbers, 0 | 1 runs      the runs hold the wide values
 * bitmap  = 0 | 1, a long per 64 rows
 * numbers = least (signed), width (0, 1, 2, 4 or 8), width bytes per row: its excess over the least
 * runs    = lengths (numbers), the bytes
 * </pre>
 *
 * Reading checks the structure, so a pack that was read is safe to use. Whether its values fit their types is for
 * whoever admits them to check.
 */
public final class PackCodec {
    private static final int MAX_WIDE_BYTES = 16;

    private PackCodec() {}

    /** Writes a pack of no more than {@link Limits#maxPackRows} rows. */
    public static void write(RowPack pack, ByteWriter out) {
        write(pack, new long[pack.size()], out);
    }

    /** The same, for a caller that keeps room to work in: a long for each row, at least. */
    public static void write(RowPack pack, long[] scratch, ByteWriter out) {
        int rows = pack.size();
        if (rows > Limits.maxPackRows(pack.schema().size())) {
            throw new IllegalArgumentException(rows + " rows are too many for one encoded pack");
        }
        out.writeUnsigned(rows);
        writeBitmap(pack.mayHaveRetractions(), pack::isRetraction, rows, out);
        for (Column column : pack.columns()) {
            writeNulls(column, out);
            if (column.type().isVariableWidth()) {
                writeRuns(column, scratch, out);
                continue;
            }
            column.copyLongs(scratch, 0);
            writeNumbers(scratch, rows, out);
            if (column.type().kind() == Type.Kind.DECIMAL) {
                out.writeBoolean(column.mayHaveWideValues());
                if (column.mayHaveWideValues()) {
                    writeRuns(column, scratch, out);
                }
            }
        }
    }

    public static RowPack read(Schema schema, ByteReader in) {
        int rows = in.readCount(Limits.maxPackRows(schema.size()), "rows in a pack");
        long[] signs = readBitmap(rows, in);
        boolean[] retractions = null;
        if (signs != null) {
            retractions = new boolean[rows];
            for (int row = 0; row < rows; row++) {
                retractions[row] = Bits.get(signs, row);
            }
        }
        List<Column> columns = new ArrayList<>(schema.size());
        for (Field field : schema.fields()) {
            columns.add(readColumn(field.type(), rows, in));
        }
        return new RowPack(schema, columns, rows, retractions, null);
    }

    private static Column readColumn(Type type, int rows, ByteReader in) {
        long[] nulls = readBitmap(rows, in);
        long[] longs = type.isVariableWidth() ? Storage.NO_LONGS : readNumbers(rows, in);
        int[] offsets = Storage.NO_OFFSETS;
        byte[] bytes = Storage.NO_BYTES;
        if (type.isVariableWidth() || (type.kind() == Type.Kind.DECIMAL && in.readBoolean())) {
            offsets = readOffsets(rows, in);
            int start = in.skip(offsets[rows]);
            bytes = Arrays.copyOfRange(in.array(), start, in.position());
        }
        Column column = new Column(type, rows, new Storage(longs, offsets, bytes, nulls));
        if (column.mayHaveNulls() || column.mayHaveWideValues()) {
            requireOneFormPerValue(column);
        }
        return column;
    }

    /** Keys are compared as bytes, so a value that could be spelled in two ways would be two keys. */
    private static void requireOneFormPerValue(Column column) {
        boolean variableWidth = column.type().isVariableWidth();
        for (int row = 0; row < column.size(); row++) {
            boolean wide = column.isWide(row);
            boolean blank = variableWidth ? column.start(row) == column.end(row) : column.getLong(row) == 0;
            if (column.isNull(row) ? wide || !blank : wide && !(blank && isShortestWide(column, row))) {
                throw new DamagedBytesException("row " + row + " of a " + column.type() + " column is malformed");
            }
        }
    }

    private static boolean isShortestWide(Column column, int row) {
        int length = column.end(row) - column.start(row);
        BigInteger value = length <= MAX_WIDE_BYTES ? column.getUnscaled(row) : BigInteger.ZERO;
        return value.bitLength() >= Long.SIZE && value.bitLength() / Byte.SIZE + 1 == length;
    }

    private static void writeNulls(Column column, ByteWriter out) {
        int rows = column.size();
        long[] nulls = column.storage().nulls;
        if (nulls == null || !column.isInPlace()) {
            writeBitmap(nulls != null, column::isNull, rows, out);
            return;
        }
        out.writeBoolean(true);
        for (int first = 0; first < rows; first += Long.SIZE) {
            // The storage may hold more rows than the column.
            out.writeLong(nulls[first / Long.SIZE] & (-1L >>> Math.max(0, first + Long.SIZE - rows)));
        }
    }

    private static void writeBitmap(boolean present, IntPredicate isSet, int rows, ByteWriter out) {
        out.writeBoolean(present);
        for (int first = 0; present && first < rows; first += Long.SIZE) {
            long word = 0;
            for (int row = first; row < Math.min(rows, first + Long.SIZE); row++) {
                word |= isSet.test(row) ? 1L << row : 0;
            }
            out.writeLong(word);
        }
    }

    private static long @Nullable [] readBitmap(int rows, ByteReader in) {
        if (!in.readBoolean()) {
            return null;
        }
        long[] words = Bits.allocate(rows);
        Arrays.setAll(words, word -> in.readLong());
        return words;
    }

    private static void writeRuns(Column column, long[] scratch, ByteWriter out) {
        int rows = column.size();
        long bytes = 0;
        for (int row = 0; row < rows; row++) {
            scratch[row] = column.end(row) - (long) column.start(row);
            bytes += scratch[row];
        }
        writeNumbers(scratch, rows, out);
        int start = out.reserve(Math.toIntExact(bytes));
        column.copyRuns(out.array(), start);
    }

    private static int[] readOffsets(int rows, ByteReader in) {
        long[] lengths = readNumbers(rows, in);
        int[] offsets = new int[rows + 1];
        for (int row = 0; row < rows; row++) {
            if (lengths[row] < 0 || lengths[row] > in.remaining() - offsets[row]) {
                throw new DamagedBytesException("a value is longer than the pack that holds it");
            }
            offsets[row + 1] = offsets[row] + (int) lengths[row];
        }
        return offsets;
    }

    private static void writeNumbers(long[] values, int rows, ByteWriter out) {
        long least = rows == 0 ? 0 : values[0];
        long most = least;
        for (int row = 1; row < rows; row++) {
            least = Math.min(least, values[row]);
            most = Math.max(most, values[row]);
        }
        int bits = Long.SIZE - Long.numberOfLeadingZeros(most - least);
        int width = bits == 0 ? 0 : bits <= 8 ? 1 : bits <= 16 ? 2 : bits <= 32 ? 4 : 8;
        out.writeSigned(least).writeByte(width);
        // Each value is stored as a whole long, of which the next one overwrites all but its width.
        int start = out.reserve(rows * width + Long.BYTES);
        byte[] bytes = out.array();
        for (int row = 0; width > 0 && row < rows; row++) {
            LittleEndian.putLong(bytes, start + row * width, values[row] - least);
        }
        out.truncate(start + rows * width);
    }

    private static long[] readNumbers(int rows, ByteReader in) {
        long least = in.readSigned();
        int width = in.readByte();
        if (width > Long.BYTES || Integer.bitCount(width) > 1) {
            throw new DamagedBytesException("numbers cannot be " + width + " bytes wide");
        }
        int start = in.skip((long) rows * width);
        byte[] bytes = in.array();
        long[] values = new long[rows];
        for (int row = 0, at = start; row < rows; row++, at += width) {
            long excess = switch (width) {
                case 0 -> 0;
                case 1 -> bytes[at] & 0xFFL;
                case 2 -> LittleEndian.getShort(bytes, at) & 0xFFFFL;
                case 4 -> LittleEndian.getInt(bytes, at) & 0xFFFFFFFFL;
                default -> LittleEndian.getLong(bytes, at);
            };
            values[row] = least + excess;
        }
        return values;
    }
}
