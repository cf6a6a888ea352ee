package dev.freshet.connectors.mysql.rows;

import dev.freshet.connectors.mysql.schema.ColumnLayout;
import dev.freshet.connectors.mysql.schema.TableColumn;
import dev.freshet.connectors.mysql.server.TableName;
import dev.freshet.records.bytes.ByteReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What the binlog says of a table before its rows: each column's type, and under {@code binlog_row_metadata=FULL} its name.
 *
 * <pre>
 * body   = id (6), flags (2), database, table, count of columns, types, size of metadata, metadata, a bit for each
 *          column that takes NULL, extras...
 * extra  = kind (1), size, bytes
 * </pre>
 */
public final class TableMap {
    public static final int ID_BYTES = 6;
    public static final long NO_ID = -1;

    private static final int COLUMN_NAMES = 4;

    private final long id;
    private final byte[] bytes;
    private final int[] types;
    private final int[] metadata;
    private final List<String> names = new ArrayList<>();

    private TableMap(long id, ByteReader in) {
        this.id = id;
        this.bytes = Arrays.copyOfRange(in.array(), in.position(), in.position() + in.remaining());
        long count = BinlogNumbers.packed(in);
        int typesAt = in.skip(count);
        this.types = new int[(int) count];
        this.metadata = new int[types.length];
        BinlogNumbers.packed(in);
        for (int column = 0; column < types.length; column++) {
            types[column] = in.array()[typesAt + column] & 0xFF;
            readMetadata(column, in);
        }
    }

    /** Reads all that follows the table's name. */
    public static TableMap read(long id, ByteReader in) {
        TableMap map = new TableMap(id, in);
        in.skip((map.width() + 7) / 8);
        while (in.remaining() > 0) {
            int kind = in.readByte();
            ByteReader extra = new ByteReader(in.array(), in.skip(BinlogNumbers.packed(in)), in.position());
            while (kind == COLUMN_NAMES && extra.remaining() > 0) {
                map.names.add(BinlogNumbers.text(extra, BinlogNumbers.packed(extra)));
            }
        }
        return map;
    }

    public static TableName readName(ByteReader in) {
        return new TableName(readPart(in), readPart(in));
    }

    public int width() {
        return types.length;
    }

    public long id() {
        return id;
    }

    /** Whether what follows the table's name in another event is this map again. It reads nothing. */
    public boolean isSameAs(ByteReader in) {
        return Arrays.equals(bytes, 0, bytes.length, in.array(), in.position(), in.position() + in.remaining());
    }

    public boolean hasNames() {
        return names.size() == types.length;
    }

    /** The place of the column with this name, or -1. */
    public int ordinalOf(String column) {
        return IntStream.range(0, names.size())
                .filter(ordinal -> names.get(ordinal).equalsIgnoreCase(column))
                .findFirst()
                .orElse(-1);
    }

    /** The place of the last {@code TIMESTAMP}, or -1. */
    int lastTimestamp() {
        return IntStream.range(0, types.length)
                .filter(ordinal -> types[ordinal] == BinlogValues.TIMESTAMP)
                .max()
                .orElse(-1);
    }

    /** Whether it has as many columns as rows of that layout can have. */
    public boolean fits(ColumnLayout layout) {
        int slots = layout.slots().size();
        return layout.tail() == ColumnLayout.Tail.NONE ? width() == slots : width() >= slots;
    }

    public boolean holds(int ordinal, TableColumn column) {
        if (ordinal < 0 || ordinal >= types.length || !BinlogValues.fit(types[ordinal], column.kind())) {
            return false;
        }
        return switch (column.kind()) {
            case DECIMAL -> metadata[ordinal] >> Byte.SIZE == column.places();
            case DATETIME, TIMESTAMP, TIME -> metadata[ordinal] == column.places();
            default -> true;
        };
    }

    /** Reads which columns a row event has, and tells whether that is all of them. */
    public boolean isWhole(ByteReader in) {
        int bits = in.skip((types.length + 7) / 8);
        for (int column = 0; column < types.length; column++) {
            if (!isSet(in, bits, column)) {
                return false;
            }
        }
        return true;
    }

    /**
     * Reads one whole row.
     *
     * @param places for each of the table's columns, its place among the source's, or a negative number
     */
    void readRow(ByteReader in, int[] places, List<TableColumn> columns, RowImage row) {
        row.clear();
        int nulls = in.skip((types.length + 7) / 8);
        for (int column = 0; column < types.length; column++) {
            int place = places[column];
            if (isSet(in, nulls, column)) {
                continue;
            }
            if (place < 0) {
                in.skip(BinlogValues.length(types[column], metadata[column], in));
            } else {
                BinlogValues.read(types[column], metadata[column], columns.get(place), in, row.begin(place));
                row.end(place);
            }
        }
    }

    private void readMetadata(int column, ByteReader in) {
        switch (types[column]) {
            case BinlogValues.FLOAT,
                    BinlogValues.DOUBLE,
                    BinlogValues.TIME,
                    BinlogValues.DATETIME,
                    BinlogValues.TIMESTAMP,
                    BinlogValues.BLOB,
                    BinlogValues.COMPRESSED_BLOB,
                    BinlogValues.GEOMETRY,
                    BinlogValues.JSON,
                    BinlogValues.VECTOR -> metadata[column] = in.readByte();
            case BinlogValues.VARCHAR, BinlogValues.COMPRESSED_VARCHAR, BinlogValues.BIT, BinlogValues.DECIMAL ->
                metadata[column] = (int) BinlogNumbers.littleEndian(in, 2);
            case BinlogValues.STRING -> {
                // The real type, with two of its bits lent, inverted, to a length of over 255.
                int real = in.readByte();
                types[column] = real | 0x30;
                metadata[column] = in.readByte() | (~real & 0x30) << 4;
            }
            default -> {}
        }
    }

    private static boolean isSet(ByteReader in, int bitmapAt, int bit) {
        return (in.array()[bitmapAt + bit / 8] >> bit % 8 & 1) != 0;
    }

    private static String readPart(ByteReader in) {
        String name = BinlogNumbers.text(in, in.readByte());
        in.skip(1);
        return name;
    }
}
