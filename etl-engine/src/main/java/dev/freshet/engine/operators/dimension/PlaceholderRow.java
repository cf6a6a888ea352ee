package dev.freshet.engine.operators.dimension;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.type.Schema;
import java.util.List;
import java.util.stream.IntStream;

/** The row of an inferred member: its two keys, {@code is_current}, and NULL in every other column. */
public final class PlaceholderRow {
    private final int[] keyColumns;
    private final int[] nullColumns;
    private final int isCurrent;

    public PlaceholderRow(Schema dimension, List<String> key) {
        this.keyColumns = dimension.indexesOf(key);
        this.isCurrent = dimension.indexOf(DimensionStep.IS_CURRENT);
        this.nullColumns = IntStream.range(1, isCurrent)
                .filter(column -> !key.contains(dimension.field(column).name()))
                .toArray();
    }

    public void put(long surrogateKey, byte[] member, PackBuilder rows, boolean retraction, int cause) {
        rows.column(0).putLong(surrogateKey);
        ByteReader in = new ByteReader(member);
        for (int column : keyColumns) {
            RowCodec.read(in, rows.column(column));
        }
        for (int column : nullColumns) {
            rows.column(column).appendNull();
        }
        rows.column(isCurrent).putLong(1);
        rows.endRow(retraction, cause);
    }
}
