package dev.freshet.engine.flow;

import dev.freshet.engine.plan.Node;
import dev.freshet.engine.step.Moment;
import dev.freshet.engine.step.Output;
import dev.freshet.pipeline.Names;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.JsonFormatter;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Holds what one step of work puts out until it can go into the queue, blanked and cut to the pack size. */
final class Collector implements Output {
    private static final Set<String> UNREPORTED = Set.of(Names.OP, Names.SOURCE_TIME);

    private final String step;
    private final Schema schema;
    private final int[] unwanted;
    private final int packSize;
    private final List<Delivery> deliveries = new ArrayList<>();
    private final List<Reject> rejects = new ArrayList<>();
    private @Nullable Moment moment;
    private int rejectsAtPosition;

    Collector(Node node, int packSize) {
        this.step = node.name();
        this.schema = node.shape().schema();
        this.unwanted = schema.indexesOf(schema.names().stream()
                .filter(name -> !node.wanted().contains(name))
                .toList());
        this.packSize = packSize;
    }

    void workOn(Moment current) {
        if (current != moment) {
            moment = current;
            rejectsAtPosition = 0;
        }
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
        RowPack blanked = rows.withColumns(schema, columns);
        for (int from = 0; from < rows.size(); from += packSize) {
            deliveries.add(new Delivery.Rows(moment(), blanked.slice(from, Math.min(rows.size(), from + packSize))));
        }
    }

    @Override
    public void reject(RowPack rows, int row, String reason) {
        if (!rows.isRetraction(row)) {
            List<String> shown = rows.schema().names().stream()
                    .filter(name ->
                            !UNREPORTED.contains(name) && !rows.column(name).isNull(row))
                    .toList();
            RowPack values = rows.withColumns(
                    rows.schema().select(shown),
                    shown.stream().map(rows::column).toList());
            reject(moment().origin(rows.cause(row)), reason, JsonFormatter.format(values, row));
        }
    }

    @Override
    public void reject(String origin, String reason, String row) {
        rejects.add(new Reject(
                moment().position(), step, rejectsAtPosition++, moment().stagedMicros(), origin, reason, row));
    }

    /** Puts out a delivery as it is, after all that came before it. */
    void pass(Delivery delivery) {
        closeRejects();
        if (delivery instanceof Delivery.Rejects passed
                && passed.rejects().get(0).step().equals(step)) {
            // A source's operator numbers on from the intake, which rejects under the same name.
            rejectsAtPosition += passed.rejects().size();
        }
        deliveries.add(delivery);
    }

    /** Returns the number of rows. */
    long drainTo(PackQueue queue) {
        closeRejects();
        long rows = 0;
        for (Delivery delivery : deliveries) {
            queue.add(delivery);
            rows += delivery.rowCount();
        }
        deliveries.clear();
        return rows;
    }

    private void closeRejects() {
        if (!rejects.isEmpty()) {
            deliveries.add(new Delivery.Rejects(moment(), List.copyOf(rejects)));
            rejects.clear();
        }
    }
}
