package dev.freshet.engine.operators.keyed;

import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Shape;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import java.util.List;

/** Tells the current rows of a changing stream apart: by its key, or else by all their values, which may repeat. */
final class RowIdentity {
    private final int[] columns;
    private final ByteWriter scratch = new ByteWriter();

    RowIdentity(Input input) {
        this.columns = input.schema()
                .indexesOf(input.shape().key().orElse(input.schema().names()));
    }

    /** The columns that a step must read, so that it does not take different rows for copies of one. */
    static List<String> needs(Shape shape) {
        return shape.changing() ? shape.key().orElse(shape.visible()) : List.of();
    }

    byte[] of(RowPack rows, int row) {
        scratch.clear();
        for (int column : columns) {
            RowCodec.write(rows.column(column), row, scratch);
        }
        return scratch.toByteArray();
    }
}
