package dev.freshet.engine.operators.source;

import dev.freshet.engine.sort.ExternalSorter;
import dev.freshet.engine.sort.RecordCursor;
import dev.freshet.engine.sort.Scratch;
import dev.freshet.engine.step.BlockingOperator;
import dev.freshet.engine.step.Output;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Folds keyed changes to the rows that they leave, by sorting: of each key, its last change if that adds a row. */
public final class SortingFold implements BlockingOperator {
    private final int[] keyColumns;
    private final int[] otherColumns;
    private final int packSize;
    private final ExternalSorter sorter;
    private final PackBuilder output;
    private final ByteWriter record = new ByteWriter();
    private final ByteWriter key = new ByteWriter();
    private @Nullable RecordCursor sorted;
    private boolean hasRecord;

    public SortingFold(Schema schema, List<String> key, int packSize, Scratch scratch) {
        this.keyColumns = schema.indexesOf(key);
        this.otherColumns = schema.indexesOf(
                schema.names().stream().filter(name -> !key.contains(name)).toList());
        this.packSize = packSize;
        this.sorter = new ExternalSorter(scratch);
        this.output = new PackBuilder(schema);
    }

    @Override
    public void accept(int port, RowPack rows, Output out) {
        add(rows);
    }

    @Override
    public boolean emitNext(Output out) {
        RowPack rows = next();
        out.emit(rows);
        return !rows.isEmpty();
    }

    /** Of a retraction, only the key counts. */
    public void add(RowPack rows) {
        Column[] keys = rows.columns(keyColumns);
        Column[] others = rows.columns(otherColumns);
        for (int row = 0; row < rows.size(); row++) {
            int keyLength = RowCodec.write(keys, row, record.clear()).size();
            record.writeBoolean(rows.isRetraction(row));
            sorter.add(rows.isRetraction(row) ? record : RowCodec.write(others, row, record), keyLength);
        }
    }

    /** The next of the final rows; empty once there are no more. */
    public RowPack next() {
        if (sorted == null) {
            sorted = sorter.read();
            hasRecord = sorted.next();
        }
        while (hasRecord && output.size() < packSize && output.sizeInBytes() < PACK_BYTES) {
            foldKey(sorted);
        }
        return output.build();
    }

    private void foldKey(RecordCursor changes) {
        int size = output.size();
        changes.copyKeyTo(key);
        while (hasRecord && changes.hasKey(key)) {
            if (output.size() > size) {
                output.truncate(size);
            }
            ByteReader value = changes.value();
            boolean retraction = value.readBoolean();
            if (!retraction) {
                read(changes.key(), keyColumns);
                read(value, otherColumns);
                output.endRow(false, RowPack.NO_CAUSE);
            }
            hasRecord = changes.next();
        }
    }

    private void read(ByteReader in, int[] columns) {
        for (int column : columns) {
            RowCodec.read(in, output.column(column));
        }
    }
}
