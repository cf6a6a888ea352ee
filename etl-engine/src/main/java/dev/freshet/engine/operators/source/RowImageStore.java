package dev.freshet.engine.operators.source;

import dev.freshet.engine.state.State;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Relayout;
import dev.freshet.pipeline.NamingRules;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The last row of each key of a source, less the columns that nothing reads.
 *
 * <pre>
 * key → the position at which a sender last named the key (unsigned), values, then _op and _source_time
 * </pre>
 */
final class RowImageStore {
    private static final byte[] ALL = {};

    private final int[] keyColumns;
    private final int[] valueColumns;
    private final int[] noteColumns;
    private final int[] blankColumns;
    private final State state;
    private final ByteWriter scratch = new ByteWriter();

    RowImageStore(List<String> key, OperatorContext context) {
        Schema schema = context.schema();
        List<String> notes = Stream.of(NamingRules.OP, NamingRules.SOURCE_TIME)
                .filter(context::isWanted)
                .toList();
        List<String> others = schema.names().stream()
                .filter(name -> !key.contains(name) && !notes.contains(name))
                .toList();
        this.keyColumns = schema.indexesOf(key);
        this.valueColumns =
                schema.indexesOf(others.stream().filter(context::isWanted).toList());
        this.noteColumns = schema.indexesOf(notes);
        this.blankColumns = schema.indexesOf(
                others.stream().filter(name -> !context.isWanted(name)).toList());
        this.state = context.state("images");
    }

    static long lastNamed(byte[] image) {
        return new ByteReader(image).readUnsigned();
    }

    byte[] key(RowPack rows, int row) {
        return write(keyColumns, rows, row, scratch.clear()).toByteArray();
    }

    byte @Nullable [] get(byte[] key) {
        return state.get(key);
    }

    void put(byte[] key, RowPack rows, int row, long position) {
        write(valueColumns, rows, row, scratch.clear().writeUnsigned(position));
        state.put(key, write(noteColumns, rows, row, scratch).toByteArray());
    }

    void put(byte[] key, byte[] image) {
        state.put(key, image);
    }

    /** The image of a row that has the stored image's values in the kept columns. */
    byte[] merge(byte[] stored, BitSet kept, RowPack rows, int row, long position) {
        ByteReader in = new ByteReader(stored, valuesStart(stored), stored.length);
        scratch.clear().writeUnsigned(position);
        for (int column : valueColumns) {
            int start = in.position();
            RowCodec.skip(in);
            if (kept.get(column)) {
                scratch.write(stored, start, in.position());
            } else {
                RowCodec.write(rows.column(column), row, scratch);
            }
        }
        return write(noteColumns, rows, row, scratch).toByteArray();
    }

    /** The columns for which the image holds NULL. */
    BitSet nullColumns(byte[] image) {
        ByteReader in = new ByteReader(image, valuesStart(image), image.length);
        BitSet nulls = new BitSet();
        for (int column : valueColumns) {
            nulls.set(column, RowCodec.isNull(in));
            RowCodec.skip(in);
        }
        return nulls;
    }

    /** The image's value in one of the source's own columns, as it is encoded; null for NULL. */
    byte @Nullable [] value(byte[] image, int column) {
        ByteReader in = new ByteReader(image, valuesStart(image), image.length);
        for (int i = 0; valueColumns[i] != column; i++) {
            RowCodec.skip(in);
        }
        if (RowCodec.isNull(in)) {
            return null;
        }
        int start = in.position();
        RowCodec.skip(in);
        return Arrays.copyOfRange(image, start, in.position());
    }

    /** Notes that a sender named the key, and leaves its row as it is. */
    void touch(byte[] key, byte[] image, long position) {
        state.put(
                key,
                scratch.clear()
                        .writeUnsigned(position)
                        .write(image, valuesStart(image), image.length)
                        .toByteArray());
    }

    void remove(byte[] key) {
        state.remove(key);
    }

    List<State.Entry> page(byte @Nullable [] after, int limit) {
        return state.scan(ALL, after, limit);
    }

    /** Whether the row has the image's values, whenever and however it was sent. */
    boolean repeats(byte[] image, RowPack rows, int row) {
        int length = write(valueColumns, rows, row, scratch.clear()).size();
        int start = valuesStart(image);
        return Arrays.equals(scratch.array(), 0, length, image, start, Math.min(image.length, start + length));
    }

    /** Whether two images have the same values, whenever and however they were sent. */
    boolean repeats(byte[] image, byte[] other) {
        return Arrays.equals(image, valuesStart(image), valuesEnd(image), other, valuesStart(other), valuesEnd(other));
    }

    void takeBack(byte[] key, byte[] image, int cause, PackBuilder changes) {
        readRow(key, image, changes);
        changes.endRow(true, cause);
    }

    void add(byte[] key, byte[] image, int cause, PackBuilder changes) {
        readRow(key, image, changes);
        changes.endRow(false, cause);
    }

    private void readRow(byte[] key, byte[] image, PackBuilder changes) {
        ByteReader values = new ByteReader(image, valuesStart(image), image.length);
        read(keyColumns, new ByteReader(key), changes);
        read(valueColumns, values, changes);
        read(noteColumns, values, changes);
        for (int column : blankColumns) {
            changes.column(column).appendNull();
        }
    }

    /** Which of the source's columns an image holds. */
    Schema layout(Schema source) {
        return new Schema(IntStream.concat(Arrays.stream(valueColumns), Arrays.stream(noteColumns))
                .mapToObj(source::field)
                .toList());
    }

    void reshape(Relayout values) {
        state.replaceAll(image -> {
            ByteReader in = new ByteReader(image);
            scratch.clear().writeUnsigned(in.readUnsigned());
            return values.copy(in, scratch).toByteArray();
        });
    }

    private int valuesEnd(byte[] image) {
        ByteReader in = new ByteReader(image, valuesStart(image), image.length);
        for (int left = valueColumns.length; left > 0; left--) {
            RowCodec.skip(in);
        }
        return in.position();
    }

    private static int valuesStart(byte[] image) {
        ByteReader in = new ByteReader(image);
        in.readUnsigned();
        return in.position();
    }

    private static ByteWriter write(int[] columns, RowPack rows, int row, ByteWriter out) {
        for (int column : columns) {
            RowCodec.write(rows.column(column), row, out);
        }
        return out;
    }

    private static void read(int[] columns, ByteReader in, PackBuilder changes) {
        for (int column : columns) {
            RowCodec.read(in, changes.column(column));
        }
    }
}
