package dev.freshet.engine.flow.driver;

import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.step.Moment;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Output;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;
import java.time.ZoneId;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Wraps a step's operator, and remembers the rows that it rejects. When such a row is taken back, its reject is
 * superseded. Until then, the {@link RejectReplayer} can feed it in again.
 */
public final class RejectTrackingOperator implements Operator {
    /** Hears, once a pack is through, the reason for each of its rows that was rejected, and null for the others. */
    interface Verdicts {
        void given(RowPack rows, @Nullable String[] reasons);
    }

    private final Operator operator;
    private final PackFeeder feeder;
    private final OutputCollector collector;
    private final StandingRejects standing;
    private final RowIdentities identities;
    private final RejectReplayer replaying;
    private final Output listening = new Listening();

    /** An operator with state has noted the rejected row itself, and so must see it go. */
    private final boolean withholdsRetractions;

    /** Today's rules cannot tell whether a row passed those of its own day, so only what stands rejected counts. */
    private final boolean gatesByMemory;

    private final PackRejects refusals = new PackRejects();
    private final BitSet settled = new BitSet();
    private @Nullable RowPack feeding;
    private int feedingPort;
    private @Nullable Verdicts listener;
    private boolean ending;

    public RejectTrackingOperator(
            PlanNode node, Operator operator, OutputCollector collector, OperatorContext context, ZoneId zone) {
        this.operator = operator;
        this.feeder = new PackFeeder(operator);
        this.collector = collector;
        this.standing = new StandingRejects(node.name(), context);
        this.identities = new RowIdentities(node);
        this.withholdsRetractions = node.blueprint().memory().isEmpty();
        this.gatesByMemory = node.blueprint().isGate() && standing.rulesWereEdited();
        this.replaying = new RejectReplayer(node, zone, standing, identities, collector, this::feed);
        collector.onFinalReject(reject -> standing.add(
                StandingReject.withoutRow(
                        reject,
                        node.isSource() ? node.name() : collector.moment().source(RowPack.NO_CAUSE)),
                null));
    }

    public StandingRejects standing() {
        return standing;
    }

    @Override
    public void accept(int port, RowPack rows, Output out) {
        RowPack passed = rows;
        if (standing.mayHoldRows() && rows.mayHaveRetractions()) {
            for (int row = 0; row < rows.size(); row++) {
                settled.set(row, supersede(port, rows, row));
            }
            if (withholdsRetractions && !settled.isEmpty()) {
                passed = without(settled, rows);
                settled.clear();
            }
        }
        if (!passed.isEmpty()) {
            feed(port, passed, null);
        }
    }

    @Override
    public void endPosition(Output out) {
        ending = true;
        collector.moment().superseded().forEach((source, ids) -> ids.forEach(id -> supersedeMended(source, id)));
        collector.moment().instruction().ifPresent(replaying::begin);
        resume(out);
    }

    @Override
    public boolean hasMore() {
        return ending || feeding != null || operator.hasMore();
    }

    @Override
    public void resume(Output out) {
        if (feeding != null) {
            advance(feeding);
        } else if (operator.hasMore()) {
            operator.resume(collector);
        } else if (replaying.hasMore()) {
            replaying.step();
        } else {
            ending = false;
            operator.endPosition(collector);
        }
    }

    private void feed(int port, RowPack rows, @Nullable Verdicts verdicts) {
        feeding = rows;
        feedingPort = port;
        listener = verdicts;
        advance(rows);
    }

    private void advance(RowPack rows) {
        if (operator.hasMore()) {
            operator.resume(listening);
        } else {
            feeder.feed(feedingPort, rows, listening);
        }
        if (!operator.hasMore() && !feeder.hasMore()) {
            if (!refusals.isEmpty() || gatesByMemory || listener != null) {
                settle(rows, refusals.takeReasons(rows, collector));
            }
            feeding = null;
            settled.clear();
        }
    }

    /** Goes through the pack in order, since it may take back a row that it has brought itself. */
    private void settle(RowPack rows, @Nullable String[] reasons) {
        BitSet stopped = new BitSet();
        for (int row = 0; row < rows.size(); row++) {
            String reason = reasons[row];
            if (listener == null && reason != null) {
                keep(rows, row, reason);
            }
            stopped.set(
                    row,
                    reason != null || (listener == null && !settled.get(row) && supersede(feedingPort, rows, row)));
        }
        if (gatesByMemory) {
            collector.emit(without(stopped, rows));
        }
        if (listener != null) {
            listener.given(rows, reasons);
        }
    }

    private void keep(RowPack rows, int row, String reason) {
        Moment moment = collector.moment();
        standing.add(
                new StandingReject(
                        collector.rejectForReplay(rows, row, reason),
                        moment.source(rows.cause(row)),
                        moment.sourceMicros(rows.cause(row)),
                        feedingPort,
                        standing.register(rows.schema()),
                        PackRejects.bytes(rows, row)),
                identities.of(feedingPort, rows, row));
    }

    /** Returns whether the row takes back one that stood rejected. */
    private boolean supersede(int port, RowPack rows, int row) {
        byte[] identity = rows.isRetraction(row) && standing.mayHoldRows() ? identities.of(port, rows, row) : null;
        StandingReject rejected = identity == null ? null : standing.find(identity);
        if (rejected != null) {
            standing.remove(rejected, identity);
            if (rejected.report().status().waits()) {
                collector.restate(rejected.report().as(Reject.Status.SUPERSEDED));
            }
        }
        return rejected != null;
    }

    /** A row that can be taken back supersedes its reject by that, so a sender may only name those of the others. */
    private void supersedeMended(String source, Reject.Id id) {
        StandingReject mended = standing.find(id);
        if (mended != null && mended.source().equals(source) && !identities.canBeTakenBack(mended.port())) {
            standing.remove(mended, null);
            collector.restate(mended.report().as(Reject.Status.SUPERSEDED));
        }
    }

    private static RowPack without(BitSet dropped, RowPack rows) {
        return dropped.isEmpty()
                ? rows
                : rows.select(IntStream.range(0, rows.size())
                        .filter(row -> !dropped.get(row))
                        .toArray());
    }

    private final class Listening implements Output {
        @Override
        public Moment moment() {
            return collector.moment();
        }

        @Override
        public void emit(RowPack rows) {
            if (!gatesByMemory) {
                collector.emit(rows);
            }
        }

        @Override
        public void reject(RowPack rows, int row, String reason) {
            if (!rows.isRetraction(row)) {
                refusals.add(rows, row, reason);
            }
        }

        @Override
        public void report(RowPack rows, int row, String reason) {
            collector.reject(rows, row, reason);
        }

        @Override
        public void reject(String origin, String reason, String text) {
            collector.reject(origin, reason, text);
        }
    }
}
