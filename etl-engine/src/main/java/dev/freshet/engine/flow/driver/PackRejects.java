package dev.freshet.engine.flow.driver;

import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an operator has rejected of the pack that it is being fed. It may reject out of a slice or a selection of the
 * pack, so the rows are found again by what they hold.
 */
final class PackRejects {
    private record Refusal(RowPack rows, int row, String reason) {}

    private final List<Refusal> refusals = new ArrayList<>();

    void add(RowPack rows, int row, String reason) {
        refusals.add(new Refusal(rows, row, reason));
    }

    boolean isEmpty() {
        return refusals.isEmpty();
    }

    /** The reason for each row of the pack, or null. A refused row that is not in the pack is rejected for good. */
    @Nullable
    String[] takeReasons(RowPack rows, OutputCollector collector) {
        @Nullable String[] reasons = new String[rows.size()];
        int row = -1;
        for (Refusal refusal : refusals) {
            int found = -1;
            for (int tried = 0; found < 0 && tried < rows.size(); tried++) {
                row = (row + 1) % rows.size();
                found = reasons[row] == null && isRefused(rows, row, refusal) ? row : -1;
            }
            if (found < 0) {
                collector.reject(refusal.rows(), refusal.row(), refusal.reason());
            } else {
                reasons[found] = refusal.reason();
            }
        }
        refusals.clear();
        return reasons;
    }

    private static boolean isRefused(RowPack rows, int row, Refusal refusal) {
        return !rows.isRetraction(row)
                && rows.cause(row) == refusal.rows().cause(refusal.row())
                && Arrays.equals(bytes(rows, row), bytes(refusal.rows(), refusal.row()));
    }

    static byte[] bytes(RowPack rows, int row) {
        return RowCodec.write(rows, row, new ByteWriter()).toByteArray();
    }
}
