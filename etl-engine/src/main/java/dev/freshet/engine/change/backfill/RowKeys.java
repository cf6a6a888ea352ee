package dev.freshet.engine.change.backfill;

import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Adopting;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.util.ArrayList;
import java.util.List;

/** Some columns of a pack's rows, as bytes that are equal exactly when the values are. */
public final class RowKeys {
    private final Column[] columns;
    private final ByteWriter scratch = new ByteWriter();

    public RowKeys(RowPack rows, List<String> names) {
        this.columns = rows.columns(rows.schema().indexesOf(names));
    }

    public byte[] of(int row) {
        return RowCodec.write(columns, row, scratch.clear()).toByteArray();
    }

    /** The rows that such bytes stand for. */
    public static RowPack read(Schema schema, List<byte[]> rows) {
        PackBuilder pack = new PackBuilder(schema, rows.size());
        for (byte[] row : rows) {
            RowCodec.read(new ByteReader(row), pack, 0, schema.size());
            pack.endRow();
        }
        return pack.build();
    }

    /** The rows that are the values of a state. */
    public static Adopting.Rows valuesOf(State state, Schema schema) {
        return sink -> {
            List<byte[]> page = new ArrayList<>();
            state.forEach(entry -> {
                page.add(entry.value());
                if (page.size() == State.PAGE_ENTRIES) {
                    sink.accept(read(schema, page));
                    page.clear();
                }
            });
            sink.accept(read(schema, page));
        };
    }
}
