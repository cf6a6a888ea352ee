package dev.freshet.engine.operators.aggregate;

import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Output;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reports the changes that come too late for a window, each once. A late update is a retraction and an addition, so a
 * retraction is held back until the next row shows whether it stands alone.
 */
final class LateRowTracker {
    /**
     * What a change has missed.
     *
     * @param window the latest of its windows that has closed
     * @param partly whether others are still open
     */
    record Miss(String window, boolean partly, String remedy) {}

    private record Retraction(RowPack row, byte[] bytes, Miss miss) {}

    /**
     * How many copies of each row stand rejected, so that their retractions are not reported again. It is null where
     * rows only accumulate.
     */
    private final @Nullable State rejected;

    private final ByteWriter scratch = new ByteWriter();
    private @Nullable Retraction held;

    LateRowTracker(@Nullable State rejected) {
        this.rejected = rejected;
    }

    /** Takes a row that has come too late. */
    void report(RowPack rows, int row, Miss miss, Output out) {
        byte[] bytes = RowCodec.write(rows, row, scratch.clear()).toByteArray();
        if (rows.isRetraction(row)) {
            release(out);
            if (!forget(bytes)) {
                held = new Retraction(rows.slice(row, row + 1), bytes, miss);
            }
            return;
        }
        Retraction replaced = held;
        if (replaced != null && replaced.row().cause(0) == rows.cause(row)) {
            held = null;
            if (Arrays.equals(replaced.bytes(), bytes)) {
                // The update changed nothing that matters here, so the closed windows are still right.
                return;
            }
        }
        release(out);
        store(bytes, copies(bytes) + 1);
        out.report(
                rows,
                row,
                miss.window() + " has closed" + (miss.partly() ? ", so the row counts only in later ones" : "") + "; "
                        + miss.remedy());
    }

    /** Reports the retraction that is held back, if there is one. */
    void release(Output out) {
        if (held != null) {
            // Shown as an addition, since a retraction is taken to have been reported already.
            RowPack row = held.row().withRetractions(new boolean[1]);
            out.report(
                    row,
                    0,
                    "this row was deleted or changed, but " + held.miss().window() + " has closed and keeps it; "
                            + held.miss().remedy());
            held = null;
        }
    }

    private boolean forget(byte[] row) {
        long copies = copies(row);
        if (copies > 0) {
            store(row, copies - 1);
        }
        return copies > 0;
    }

    private long copies(byte[] row) {
        byte[] stored = rejected == null ? null : rejected.get(row);
        return stored == null ? 0 : new ByteReader(stored).readUnsigned();
    }

    private void store(byte[] row, long copies) {
        if (rejected != null && copies == 0) {
            rejected.remove(row);
        } else if (rejected != null) {
            rejected.put(row, scratch.clear().writeUnsigned(copies).toByteArray());
        }
    }
}
