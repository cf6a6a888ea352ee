package dev.freshet.formats.parquet;

import dev.freshet.formats.parquet.ParquetColumn.Trait;
import dev.freshet.formats.values.RecordCells;
import dev.freshet.formats.values.RecordCells.Form;
import dev.freshet.records.pack.ValueDomain;
import dev.freshet.records.type.Type;
import java.util.Arrays;
import java.util.Base64;

/**
 * Takes one column's values to the cell of its slot. A value that the slot's type holds as it is goes straight there. Any
 * other is spelled, so that the readers of text alone decide what fits, and say why not.
 *
 * @param type what the column's values are taken for
 */
record ColumnRoute(int column, Type type, int slot, Type slotType, Way way) {
    enum Way {
        /** A long that means the same in both types. */
        SAME_LONG,
        SPELLED_LONG,
        /** Text, of which the reader may have to work out the spelling. */
        TEXT,
        /** Digits or Base64. */
        CANONICAL_TEXT,
        /** Bytes that are read as text, which is how older writers store it. */
        RAW_BYTES,
        JSON
    }

    static ColumnRoute of(int index, ParquetColumn column, int slot, Type slotType) {
        boolean localInt96 = column.trait() == Trait.INT96 && slotType.isTemporal() && !slotType.equals(Type.INSTANT);
        Type type = localInt96 ? Type.TIMESTAMP : column.type();
        return new ColumnRoute(index, type, slot, slotType, wayOf(column, type, slotType));
    }

    void fill(byte[] bytes, int record, ValueSpeller speller, RecordCells cells) {
        if (RowRecord.isNull(bytes, record, column)) {
            cells.set(slot, 0, 0, Form.BARE);
            return;
        }
        long value = RowRecord.getLong(bytes, record, column);
        if (way == Way.SAME_LONG && ValueDomain.contains(slotType, value)) {
            cells.setLong(slot, value);
        } else if (way == Way.TEXT || way == Way.CANONICAL_TEXT) {
            int from = RowRecord.textStart(bytes, record, column);
            int to = RowRecord.textEnd(bytes, record, column);
            cells.set(slot, from, to, way == Way.TEXT || from == to ? Form.QUOTED : Form.CANONICAL);
        } else {
            spell(bytes, record, speller, cells);
        }
    }

    private void spell(byte[] bytes, int record, ValueSpeller speller, RecordCells cells) {
        int from = cells.buffer().size();
        switch (way) {
            case JSON -> speller.writeJson(bytes, record, column, cells.buffer());
            case RAW_BYTES ->
                cells.buffer()
                        .write(Base64.getDecoder()
                                .decode(Arrays.copyOfRange(
                                        bytes,
                                        RowRecord.textStart(bytes, record, column),
                                        RowRecord.textEnd(bytes, record, column))));
            default -> ValueSpeller.writeText(type, RowRecord.getLong(bytes, record, column), cells.buffer());
        }
        cells.setBuffered(
                slot,
                from,
                way == Way.RAW_BYTES || (way == Way.JSON && !slotType.equals(Type.JSON))
                        ? Form.QUOTED
                        : Form.CANONICAL);
    }

    private static Way wayOf(ParquetColumn column, Type type, Type slotType) {
        if (column.trait() == Trait.STRUCT || (slotType.equals(Type.JSON) && !type.isTextOrJson())) {
            return Way.JSON;
        } else if (type.kind() == Type.Kind.BYTES && slotType.kind() != Type.Kind.BYTES) {
            return Way.RAW_BYTES;
        } else if (column.isSpelled()) {
            return type.isTextOrJson() ? Way.TEXT : Way.CANONICAL_TEXT;
        }
        boolean same = type.isExactNumber()
                ? slotType.isExactNumber() && type.scale() == slotType.scale()
                : type.equals(slotType);
        return same ? Way.SAME_LONG : Way.SPELLED_LONG;
    }
}
