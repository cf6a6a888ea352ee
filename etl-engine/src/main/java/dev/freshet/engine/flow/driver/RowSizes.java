package dev.freshet.engine.flow.driver;

import dev.freshet.pipeline.NamingRules;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Schema;
import java.util.stream.IntStream;

/** Measures a step's rows by their text and bytes, which alone can take a row past its limit. */
final class RowSizes {
    private final int[] measured;

    /** It leaves out {@code _op}, which differs between a row and its retraction: both must have the same fate. */
    RowSizes(Schema schema) {
        measured = IntStream.range(0, schema.size())
                .filter(column -> schema.field(column).type().isVariableWidth()
                        && !schema.field(column).name().equals(NamingRules.OP))
                .toArray();
    }

    /** Whether a look at the columns' storage shows that no row is over the limit. */
    boolean allPlainlyFit(RowPack rows) {
        long most = 0;
        for (int column : measured) {
            most += rows.column(column).bytes().length;
        }
        return most <= Limits.MAX_ROW_BYTES;
    }

    long bytes(RowPack rows, int row) {
        long bytes = 0;
        for (int column : measured) {
            bytes += rows.column(column).end(row) - rows.column(column).start(row);
        }
        return bytes;
    }
}
