package dev.freshet.engine.operators.join;

import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The columns that one input gives to a join's rows. Only those that are wanted are stored. */
final class SideColumns {
    private final Schema layout;
    private final int[] storedColumns;
    /** Where in the output its columns go: those that are stored, and the others. */
    private final int[] storedTargets;

    private final int[] blankTargets;

    SideColumns(Input input, List<String> columns, OperatorContext context) {
        List<String> wanted = columns.stream().filter(context::isWanted).toList();
        this.layout = context.schema().select(wanted);
        this.storedColumns = input.schema().indexesOf(wanted);
        this.storedTargets = context.schema().indexesOf(wanted);
        this.blankTargets = context.schema()
                .indexesOf(columns.stream()
                        .filter(column -> !wanted.contains(column))
                        .toList());
    }

    Schema layout() {
        return layout;
    }

    Column[] stored(RowPack rows) {
        return rows.columns(storedColumns);
    }

    /** Gives these columns of an output row the stored values, or NULLs. */
    void write(@Nullable ByteReader values, PackBuilder output) {
        if (values == null) {
            writeNulls(storedTargets, output);
        } else {
            for (int target : storedTargets) {
                RowCodec.read(values, output.column(target));
            }
        }
        writeNulls(blankTargets, output);
    }

    private static void writeNulls(int[] targets, PackBuilder output) {
        for (int target : targets) {
            output.column(target).appendNull();
        }
    }
}
