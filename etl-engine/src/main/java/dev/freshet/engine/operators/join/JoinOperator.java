package dev.freshet.engine.operators.join;

import dev.freshet.engine.operators.join.JoinSide.Row;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Output;
import dev.freshet.engine.step.Pairing;
import dev.freshet.engine.step.Pairing.Change;
import dev.freshet.engine.step.Relayout;
import dev.freshet.engine.step.Storing;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A symmetric join: each change is stored on its own side, and then meets its partners on the other.
 *
 * <p>An update that keeps its partners meets them once, and leaves as one update for each. So the steps that follow
 * never take it for a delete, and a left join shows no NULLs in between.
 */
final class JoinOperator implements Operator, Storing {
    /**
     * A change on its way through its partners.
     *
     * @param onlyPartner whether it brings or takes away the only right row that its partners have in a left join
     */
    private record Meeting(Change<Row> change, JoinSide side, JoinSide.Cursor partners, boolean onlyPartner) {}

    /** Wide rows end a pack early. */
    private static final int PACK_BYTES = 1 << 20;

    private final JoinSide left;
    private final JoinSide right;
    private final boolean outer;
    private final int packSize;
    private final Pairing<Row> changes = new Pairing<>(Row::sharesPartnersWith);
    private final PackBuilder output;
    private long outputBytes;
    private @Nullable Meeting meeting;

    JoinOperator(JoinSide left, JoinSide right, boolean outer, OperatorContext context) {
        this.left = left;
        this.right = right;
        this.outer = outer;
        this.packSize = context.packSize();
        this.output = new PackBuilder(context.schema());
    }

    @Override
    public void accept(int port, RowPack rows, Output out) {
        (port == left.port() ? left : right).read(rows, changes);
        resume(out);
    }

    @Override
    public void endPosition(Output out) {
        changes.flush();
        resume(out);
    }

    @Override
    public boolean hasMore() {
        return meeting != null || changes.hasNext();
    }

    @Override
    public void resume(Output out) {
        while (hasMore() && output.size() < packSize && outputBytes < PACK_BYTES) {
            if (meeting == null) {
                begin(changes.next());
            } else if (meeting.partners().hasNext()) {
                meet(meeting, meeting.partners().next());
            } else {
                meeting = null;
            }
        }
        if (output.size() > 0) {
            out.emit(output.build());
            outputBytes = 0;
        }
    }

    private void begin(Change<Row> change) {
        Row before = change.before();
        Row after = change.after();
        Row row = Objects.requireNonNull(after == null ? before : after);
        JoinSide side = row.side();
        byte[] match = row.match();
        boolean onlyPartner = false;
        if (match != null) {
            boolean pads = outer && side == right;
            boolean first = pads && before == null && !side.has(match);
            side.replace(match, before, after);
            onlyPartner = first || (pads && after == null && !side.has(match));
        }
        if (before != null && after != null && Arrays.equals(before.values(), after.values())) {
            return;
        }
        meeting = new Meeting(change, side, (side == left ? right : left).matching(match), onlyPartner);
        if (outer && side == left && !meeting.partners().hasNext()) {
            meet(meeting, null);
        }
    }

    /** The retraction comes first, so that no two current rows ever share a key. */
    private void meet(Meeting with, byte @Nullable [] partner) {
        put(with, with.change().before(), partner, true);
        put(with, with.change().after(), partner, false);
    }

    private void put(Meeting with, @Nullable Row row, byte @Nullable [] partner, boolean retraction) {
        if (row == null && !with.onlyPartner()) {
            return;
        }
        byte[] own = row == null ? null : row.values();
        left.write(with.side() == left ? own : partner, output);
        right.write(with.side() == left ? partner : own, output);
        output.endRow(retraction, with.change().cause());
        outputBytes += (own == null ? 0L : own.length) + (partner == null ? 0L : partner.length);
    }

    @Override
    public List<Schema> layouts() {
        return List.of(left.layout(), right.layout());
    }

    @Override
    public void reshape(List<Relayout> relayouts) {
        left.reshape(relayouts.get(0));
        right.reshape(relayouts.get(1));
    }
}
