package dev.freshet.engine.flow.driver;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.expr.Casts;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.step.Shape;
import dev.freshet.records.block.Instruction;
import dev.freshet.records.block.Reject;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries out an {@link Instruction} on one step's standing rejects, a page at a time. */
final class RejectReplayer {
    /** The way to the step's operator. */
    interface Feed {
        void feed(int port, RowPack rows, RejectTrackingOperator.Verdicts verdicts);
    }

    /** Not the pack size, on which no result may depend. */
    private static final int PAGE_ROWS = 128;

    private final PlanNode node;
    private final ZoneId zone;
    private final StandingRejects standing;
    private final RowIdentities identities;
    private final OutputCollector out;
    private final Feed operator;

    private @Nullable Instruction underWay;
    private byte @Nullable [] after;

    /** Rows that a replay itself causes to be rejected are not for it to try again. */
    private long beforePosition;

    private int rowsLeft;

    RejectReplayer(
            PlanNode node,
            ZoneId zone,
            StandingRejects standing,
            RowIdentities identities,
            OutputCollector out,
            Feed operator) {
        this.node = node;
        this.zone = zone;
        this.standing = standing;
        this.identities = identities;
        this.out = out;
        this.operator = operator;
    }

    void begin(Instruction instruction) {
        after = null;
        beforePosition = out.moment().position();
        rowsLeft = Instruction.Replay.MOST_ROWS;
        if (instruction instanceof Instruction.NewPlan plan) {
            underWay = plan.restarted().contains(node.name()) ? plan : null;
        } else if (instruction instanceof Instruction.Replay replay
                && replay.step().map(node.name()::equals).orElse(true)) {
            underWay = replay.begins() || resumes() ? replay : null;
        }
    }

    boolean hasMore() {
        return underWay != null;
    }

    void step() {
        List<StandingReject> page = standing.page(after, PAGE_ROWS).stream()
                .takeWhile(reject -> reject.report().position() < beforePosition)
                .toList();
        if (page.isEmpty() || rowsLeft <= 0) {
            standing.moveCursor(page.isEmpty() ? null : cursor());
            underWay = null;
        } else if (underWay instanceof Instruction.Replay replay) {
            carryOut(replay, page);
        } else {
            page.forEach(reject -> out.restate(reject.report()));
            after = page.get(page.size() - 1).key();
        }
    }

    private void carryOut(Instruction.Replay replay, List<StandingReject> page) {
        StandingReject first = page.get(0);
        List<StandingReject> alike = page.stream()
                .takeWhile(reject -> reject.port() == first.port() && reject.schema() == first.schema())
                .toList();
        after = alike.get(alike.size() - 1).key();
        List<StandingReject> chosen = alike.stream()
                .filter(reject -> reject.report().stagedMicros() >= replay.sinceMicros())
                .filter(reject -> replay.discards()
                        ? reject.report().status().waits()
                        : reject.report().status() == Reject.Status.OPEN)
                .toList();
        rowsLeft -= chosen.size();
        if (replay.discards()) {
            chosen.forEach(this::discard);
        } else if (!chosen.isEmpty()) {
            feedAgain(first.port(), chosen);
        }
    }

    /** One that can still be taken back is remembered until it is. */
    private void discard(StandingReject reject) {
        Reject discarded = reject.report().as(Reject.Status.DISCARDED);
        if (reject.report().status() == Reject.Status.OPEN
                && input(reject.port()).changing()) {
            standing.replace(reject, reject.reportedAs(discarded));
        } else {
            standing.remove(reject, null);
        }
        out.restate(discarded);
    }

    /** An operator with state sees an update that changes nothing, so that it forgets having rejected the row. */
    private void feedAgain(int port, List<StandingReject> rejects) {
        int copies = node.blueprint().memory().isPresent() && input(port).changing() ? 2 : 1;
        PackBuilder rows = new PackBuilder(standing.schemaOf(rejects.get(0)));
        for (StandingReject reject : rejects) {
            int cause = out.moment().revive(reject.source(), reject.report().origin(), reject.sourceMicros());
            for (int left = copies; left > 0; left--) {
                RowCodec.read(
                        new ByteReader(reject.values()), rows, 0, rows.schema().size());
                rows.endRow(left > 1, cause);
            }
        }
        operator.feed(port, Casts.conform(rows.build(), input(port).schema(), zone), (fed, reasons) -> {
            for (int i = 0; i < rejects.size(); i++) {
                int row = (i + 1) * copies - 1;
                conclude(rejects.get(i), reasons[row], identities.of(port, fed, row));
            }
        });
    }

    private void conclude(StandingReject reject, @Nullable String reason, byte @Nullable [] identity) {
        if (reason == null) {
            standing.remove(reject, identity);
            out.restate(reject.report().as(Reject.Status.REPLAYED));
        } else if (!reason.equals(reject.report().reason())) {
            standing.replace(reject, reject.reportedAs(reject.report().because(reason)));
            out.restate(reject.report().because(reason));
        }
    }

    private Shape input(int port) {
        return node.input(port).shape();
    }

    private byte[] cursor() {
        return new ByteWriter()
                .writeUnsigned(beforePosition)
                .writeSized(requireNonNull(after))
                .toByteArray();
    }

    private boolean resumes() {
        byte[] cursor = standing.cursor();
        if (cursor != null) {
            ByteReader in = new ByteReader(cursor);
            beforePosition = in.readUnsigned();
            after = in.readSized();
        }
        return cursor != null;
    }
}
