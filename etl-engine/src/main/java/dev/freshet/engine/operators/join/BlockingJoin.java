package dev.freshet.engine.operators.join;

import dev.freshet.engine.sort.RecordCursor;
import dev.freshet.engine.sort.Scratch;
import dev.freshet.engine.sort.SpillingList;
import dev.freshet.engine.step.BlockingOperator;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Output;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import org.jspecify.annotations.Nullable;

/**
 * Joins the final rows of two inputs that end. Each left row loops over candidates from the right: in a nested-loops
 * join those are all right rows, and in a sort-merge join only the ones that the merge has found to match. Candidates
 * can spill, so however many rows share their match values, they need not fit in memory.
 */
final class BlockingJoin implements BlockingOperator {
    private final BlockingJoinInput left;
    private final BlockingJoinInput right;
    private final boolean outer;
    private final boolean merges;
    private final int packSize;
    private final SpillingList candidates;
    private final PackBuilder output;
    private final ByteWriter candidatesMatch = new ByteWriter();
    private boolean begun;
    private boolean hasRight;
    private long leftCopiesToCome;
    private @Nullable RecordCursor loop;
    private boolean matched;

    /** If it {@code merges}, both sides must sort. */
    BlockingJoin(
            BlockingJoinInput left,
            BlockingJoinInput right,
            boolean outer,
            boolean merges,
            OperatorContext context,
            Scratch scratch) {
        this.left = left;
        this.right = right;
        this.outer = outer;
        this.merges = merges;
        this.packSize = context.packSize();
        this.candidates = new SpillingList(scratch);
        this.output = new PackBuilder(context.schema());
    }

    @Override
    public void accept(int port, RowPack rows, Output out) {
        (port == left.port() ? left : right).add(rows);
    }

    @Override
    public boolean emitNext(Output out) {
        if (!begun) {
            begin();
        }
        boolean more = true;
        while (more && output.size() < packSize && output.sizeInBytes() < PACK_BYTES) {
            if (loop == null) {
                more = beginLoop();
            } else {
                findPartner(loop);
            }
        }
        out.emit(output.build());
        return more;
    }

    private void begin() {
        begun = true;
        hasRight = right.next();
        for (; hasRight && !merges; hasRight = right.next()) {
            right.copyTo(candidates);
        }
    }

    /** Starts on the next left row, if there is one. */
    private boolean beginLoop() {
        if (leftCopiesToCome == 0) {
            if (!left.next()) {
                return false;
            }
            leftCopiesToCome = left.copies();
            if (merges && left.compareMatch(new ByteReader(candidatesMatch.array(), 0, candidatesMatch.size())) != 0) {
                mergeUpToLeft();
            }
        }
        leftCopiesToCome--;
        loop = candidates.read();
        matched = false;
        return true;
    }

    private void mergeUpToLeft() {
        ByteReader match = left.matchValues();
        candidatesMatch.clear().write(match.array(), 0, match.remaining());
        candidates.clear();
        for (; hasRight && right.compareMatch(match) <= 0; hasRight = right.next()) {
            if (right.compareMatch(match) == 0) {
                right.copyTo(candidates);
            }
        }
    }

    private void findPartner(RecordCursor rest) {
        while (rest.next()) {
            if (merges || left.compareMatch(rest.key()) == 0) {
                matched = true;
                put(rest.value());
                return;
            }
        }
        if (outer && !matched) {
            put(null);
        }
        loop = null;
    }

    private void put(@Nullable ByteReader partner) {
        left.columns().write(left.values(), output);
        right.columns().write(partner, output);
        output.endRow(false, RowPack.NO_CAUSE);
    }
}
