package dev.freshet.engine.flow.driver;

import dev.freshet.engine.operators.source.KeptColumns;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.step.Moment;
import dev.freshet.engine.step.Output;
import dev.freshet.pipeline.NamingRules;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.JsonFormatter;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Buffers what one piece of an operator's work emits, until it can go into a queue. It sets unwanted columns to NULL,
 * and cuts rows to the pack size.
 */
public final class OutputCollector implements Output {
    private static final Set<String> UNREPORTED = Set.of(NamingRules.OP, NamingRules.SOURCE_TIME);

    /** What the report of an oversized row shows of it. */
    private static final int LONGEST_SHOWN_VALUE_BYTES = 256;

    private record Oversized(String origin, String reason, String row) {}

    private final String step;
    private final Schema schema;
    private final int[] unwanted;
    private final int packSize;
    private final RowSizes sizes;
    private final List<QueueElement> deliveries = new ArrayList<>();
    private final List<Reject> rejects = new ArrayList<>();

    /** Reported as the position ends, so that their numbers among the step's rejects do not depend on the pack size. */
    private final List<Oversized> oversized = new ArrayList<>();

    private @Nullable Moment moment;
    private int rejectsAtPosition;
    private Consumer<Reject> onFinalReject = reject -> {};

    public OutputCollector(PlanNode node, int packSize) {
        this.step = node.name();
        this.schema = node.shape().schema();
        this.unwanted = schema.indexesOf(schema.names().stream()
                .filter(name -> !node.wanted().contains(name))
                .toList());
        this.packSize = packSize;
        this.sizes = new RowSizes(schema);
    }

    public void workOn(Moment current) {
        if (moment == null || current.position() != moment.position()) {
            rejectsAtPosition = 0;
        }
        moment = current;
    }

    void numberRejectsFrom(int first) {
        rejectsAtPosition = first;
    }

    @Override
    public Moment moment() {
        return Objects.requireNonNull(moment);
    }

    @Override
    public void emit(RowPack rows) {
        if (rows.isEmpty()) {
            return;
        }
        List<Column> columns = new ArrayList<>(rows.columns());
        for (int column : unwanted) {
            columns.set(column, Column.nulls(schema.field(column).type(), rows.size()));
        }
        RowPack kept = withoutOversized(rows.withColumns(KeptColumns.areIn(rows) ? rows.schema() : schema, columns));
        for (int from = 0; from < kept.size(); from += packSize) {
            deliveries.add(new QueueElement.Rows(moment(), kept.slice(from, Math.min(kept.size(), from + packSize))));
        }
    }

    @Override
    public void reject(RowPack rows, int row, String reason) {
        if (!rows.isRetraction(row)) {
            reject(moment().origin(rows.cause(row)), reason, describe(rows, row, values -> true));
        }
    }

    @Override
    public void reject(String origin, String reason, String row) {
        onFinalReject.accept(numbered(origin, reason, row, Reject.Status.FINAL));
    }

    /** Hears of each reject under this step's name that cannot be replayed. */
    void onFinalReject(Consumer<Reject> listener) {
        onFinalReject = listener;
    }

    Reject rejectForReplay(RowPack rows, int row, String reason) {
        return numbered(
                moment().origin(rows.cause(row)), reason, describe(rows, row, values -> true), Reject.Status.OPEN);
    }

    /** Reports what has become of an earlier reject. */
    void restate(Reject reject) {
        rejects.add(reject);
    }

    /** Puts out a delivery as it is, after all that came before it. */
    public void pass(QueueElement delivery) {
        if (delivery instanceof QueueElement.End) {
            oversized.forEach(row -> reject(row.origin(), row.reason(), row.row()));
            oversized.clear();
        }
        closeRejects();
        if (delivery instanceof QueueElement.Rejects passed
                && passed.rejects().get(0).step().equals(step)) {
            // A source's operator numbers on from the intake, which rejects under the same name.
            rejectsAtPosition += passed.rejects().size();
            passed.rejects().forEach(onFinalReject);
        }
        deliveries.add(delivery);
    }

    /** Shows the rows that wait to be drained. */
    public void show(RowWatcher watcher) {
        for (QueueElement delivery : deliveries) {
            if (delivery instanceof QueueElement.Rows rows) {
                watcher.saw(rows.moment(), rows.rows());
            }
        }
    }

    /** Ends the position with no queue to drain to: reports its rejects, and returns its rows. */
    public List<RowPack> endPosition(Consumer<Reject> rejected) {
        List<RowPack> packs = new ArrayList<>();
        pass(new QueueElement.End(moment()));
        drainTo(packs::add, rejected);
        return packs;
    }

    void drainTo(Consumer<RowPack> results, Consumer<Reject> rejected) {
        drainTo(delivery -> {
            if (delivery instanceof QueueElement.Rows rows) {
                results.accept(rows.rows());
            } else if (delivery instanceof QueueElement.Rejects some) {
                some.rejects().forEach(rejected);
            }
        });
    }

    /** Returns the number of rows. */
    public long drainTo(Consumer<QueueElement> taker) {
        closeRejects();
        long rows = 0;
        for (QueueElement delivery : deliveries) {
            taker.accept(delivery);
            rows += delivery.rowCount();
        }
        deliveries.clear();
        return rows;
    }

    private Reject numbered(String origin, String reason, String row, Reject.Status status) {
        Reject reject = new Reject(
                moment().position(), step, rejectsAtPosition++, moment().stagedMicros(), origin, reason, row, status);
        rejects.add(reject);
        return reject;
    }

    /** A retraction is as large as the row that it takes back, so it is dropped just if that was. */
    private RowPack withoutOversized(RowPack rows) {
        if (sizes.allPlainlyFit(rows)) {
            return rows;
        }
        int[] kept = new int[rows.size()];
        int count = 0;
        for (int row = 0; row < rows.size(); row++) {
            long bytes = sizes.bytes(rows, row);
            if (bytes <= Limits.MAX_ROW_BYTES) {
                kept[count++] = row;
            } else if (!rows.isRetraction(row)) {
                reportOversized(rows, row, bytes);
            }
        }
        return count == rows.size() ? rows : rows.select(Arrays.copyOf(kept, count));
    }

    private void reportOversized(RowPack rows, int row, long bytes) {
        Predicate<Column> isShort = values ->
                !values.type().isVariableWidth() || values.end(row) - values.start(row) <= LONGEST_SHOWN_VALUE_BYTES;
        oversized.add(new Oversized(
                moment().origin(rows.cause(row)),
                "the step's result has " + bytes + " bytes, over the limit of " + Limits.MAX_ROW_BYTES + " for a row",
                describe(rows, row, isShort)));
    }

    private static String describe(RowPack rows, int row, Predicate<Column> isShown) {
        List<String> shown = rows.schema().names().stream()
                .filter(name ->
                        !UNREPORTED.contains(name) && !rows.column(name).isNull(row) && isShown.test(rows.column(name)))
                .toList();
        return JsonFormatter.format(
                rows.withColumns(
                        rows.schema().select(shown),
                        shown.stream().map(rows::column).toList()),
                row);
    }

    private void closeRejects() {
        if (!rejects.isEmpty()) {
            deliveries.add(new QueueElement.Rejects(moment(), List.copyOf(rejects)));
            rejects.clear();
        }
    }
}
