package dev.freshet.engine.operators;

import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.OperatorContext;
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

/** Remembers a keyed source's rows, so that an update or a delete can take back exactly the row that it replaces. */
final class LastImages implements Operator {
    private final int[] keyColumns;
    private final int[] storedColumns;
    private final int[] blankColumns;
    private final State images;
    private final PackBuilder changes;
    private final ByteWriter scratch = new ByteWriter();

    LastImages(List<String> key, OperatorContext context) {
        Schema schema = context.schema();
        List<String> others =
                schema.names().stream().filter(name -> !key.contains(name)).toList();
        this.keyColumns = schema.indexesOf(key);
        this.storedColumns =
                schema.indexesOf(others.stream().filter(context::isWanted).toList());
        this.blankColumns = schema.indexesOf(
                others.stream().filter(name -> !context.isWanted(name)).toList());
        this.images = context.state("images");
        this.changes = new PackBuilder(schema);
    }

    @Override
    public void accept(int port, RowPack rows, Output out) {
        Column[] keys = rows.columns(keyColumns);
        Column[] values = rows.columns(storedColumns);
        // Rows are copied only from the first one that is more than the insert of a new key.
        int unchanged = 0;
        for (int row = 0; row < rows.size(); row++) {
            byte[] old = replace(keys, rows.isRetraction(row) ? null : values, row);
            if (old == null && !rows.isRetraction(row) && unchanged == row) {
                unchanged++;
                continue;
            }
            if (old != null) {
                takeBack(keys, row, old, rows.cause(row));
            }
            if (!rows.isRetraction(row)) {
                changes.putRow(rows, row);
            }
        }
        out.emit(rows.slice(0, unchanged));
        if (changes.size() > 0) {
            out.emit(changes.build());
        }
    }

    private byte @Nullable [] replace(Column[] keys, Column @Nullable [] values, int row) {
        byte[] key = RowCodec.write(keys, row, scratch.clear()).toByteArray();
        byte[] old = images.get(key);
        if (values != null) {
            images.put(key, RowCodec.write(values, row, scratch.clear()).toByteArray());
        } else if (old != null) {
            images.remove(key);
        }
        return old;
    }

    private void takeBack(Column[] keys, int row, byte[] image, int cause) {
        for (int i = 0; i < keys.length; i++) {
            changes.column(keyColumns[i]).put(keys[i], row);
        }
        ByteReader in = new ByteReader(image);
        for (int column : storedColumns) {
            RowCodec.read(in, changes.column(column));
        }
        for (int column : blankColumns) {
            changes.column(column).appendNull();
        }
        changes.endRow(true, cause);
    }
}
