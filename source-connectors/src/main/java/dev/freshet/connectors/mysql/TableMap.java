package dev.freshet.connectors.mysql;

import dev.freshet.records.bytes.ByteReader;
import java.util.List;

/** What the binlog says of a table before its rows: each column's type, but no name. */
final class TableMap {
    static final int ID_BYTES = 6;

    private final int[] types;
    private final int[] metadata;

    /** Reads on from after the table's name. */
    TableMap(ByteReader in) {
        long count = Numbers.packed(in);
        int typesAt = in.skip(count);
        this.types = new int[(int) count];
        this.metadata = new int[types.length];
        Numbers.packed(in);
        for (int column = 0; column < types.length; column++) {
            types[column] = in.array()[typesAt + column] & 0xFF;
            readMetadata(column, in);
        }
    }

    static TableName readName(ByteReader in) {
        return new TableName(readPart(in), readPart(in));
    }

    int width() {
        return types.length;
    }

    boolean holds(int ordinal, TableColumn column) {
        return ordinal < types.length && BinlogValues.fit(types[ordinal], column.kind());
    }

    /** Reads which columns a row event has, and tells whether that is all of them. */
    boolean isWhole(ByteReader in) {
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
                metadata[column] = (int) Numbers.littleEndian(in, 2);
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
        String name = Numbers.text(in, in.readByte());
        in.skip(1);
        return name;
    }
}
