package dev.freshet.engine.flow.admission;

import dev.freshet.engine.expr.Casts;
import dev.freshet.engine.expr.RowFailures;
import dev.freshet.engine.flow.driver.OutputCollector;
import dev.freshet.engine.operators.source.KeptColumns;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.step.Moment;
import dev.freshet.pipeline.NamingRules;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.Op;
import dev.freshet.records.block.Snapshot;
import dev.freshet.records.block.UnreadableRow;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Holds a sender's rows to the source's columns. A sender may have other types or be wrong about its own, so every
 * value is checked here, and no operator has to doubt one.
 */
public final class ChangeAdmission {
    private final SourceSpec source;
    private final PlanNode node;
    private final ZoneId zone;

    public ChangeAdmission(SourceSpec source, PlanNode node, ZoneId zone) {
        this.source = source;
        this.node = node;
        this.zone = zone;
    }

    public void admit(Changes changes, int firstCause, OutputCollector out) {
        for (UnreadableRow row : changes.unreadable()) {
            out.reject(
                    row.line() > 0 ? changes.origin() + ":" + row.line() : changes.origin(), row.reason(), row.text());
        }
        RowPack sent = changes.rows().causedFrom(firstCause);
        RowFailures failures = new RowFailures();
        boolean[] deletes = deletes(changes, failures);
        UnchangedValues unchanged = new UnchangedValues(changes, source, node.wanted());
        List<Column> columns = new ArrayList<>();
        for (Field field : source.schema().fields()) {
            columns.add(column(field, sent, deletes, row -> unchanged.keeps(row, field.name()), failures));
        }
        for (String name : node.recalled()) {
            out.moment()
                    .keep(
                            new Moment.SourceColumn(source.name(), name),
                            columns.get(source.schema().indexOf(name)));
        }
        checkRowSizes(sent, failures);
        changes.snapshot().ifPresent(part -> out.moment().keep(source.name(), admitted(part, changes, failures)));
        columns.add(ops(changes));
        columns.add(sourceTimes(changes, firstCause, out));
        RowPack rows = sent.withColumns(node.shape().schema(), columns).withRetractions(deletes);
        Optional<Column> kept = unchanged.encode(row -> failures.has(row) ? new byte[0] : key(rows, row));
        out.emitUnlessFailed(sent, kept.isPresent() ? KeptColumns.addTo(rows, kept.get()) : rows, failures);
    }

    private byte[] key(RowPack rows, int row) {
        return RowCodec.write(rows.columns(rows.schema().indexesOf(source.key())), row, new ByteWriter())
                .toByteArray();
    }

    private Moment.SnapshotPart admitted(Snapshot.Part part, Changes changes, RowFailures failures) {
        RowPack rejected = changes.rows()
                .select(IntStream.range(0, changes.rows().size())
                        .filter(failures::has)
                        .toArray());
        List<RowPack> keys = List.of(soundKeys(part.unreadableKeys()), soundKeys(rejected));
        int unknown = changes.unreadable().size()
                + rejected.size()
                - keys.stream().mapToInt(RowPack::size).sum();
        return new Moment.SnapshotPart(part.snapshot(), changes.origin(), part.begins(), part.ends(), keys, unknown);
    }

    /** The key columns of those rows whose keys fit the source's. */
    private RowPack soundKeys(RowPack sent) {
        Schema key = source.schema().select(source.key());
        RowFailures failures = new RowFailures();
        List<Column> columns = key.fields().stream()
                .map(field -> column(field, sent, new boolean[sent.size()], row -> false, failures))
                .toList();
        return RowPack.of(key, columns, sent.size())
                .select(IntStream.range(0, sent.size())
                        .filter(row -> !failures.has(row))
                        .toArray());
    }

    private boolean[] deletes(Changes changes, RowFailures failures) {
        boolean[] deletes = new boolean[changes.rows().size()];
        for (int row = 0; row < deletes.length; row++) {
            Op op = changes.op(row);
            deletes[row] = op == Op.DELETE;
            if (op != Op.INSERT && !source.isKeyed()) {
                failures.add(row, "source " + source.name() + " has no key, so it takes no " + op);
            }
        }
        return deletes;
    }

    private Column column(Field field, RowPack sent, boolean[] deletes, IntPredicate isKept, RowFailures failures) {
        RowFailures misfits = new RowFailures();
        Column values = Column.nulls(field.type(), sent.size());
        if (sent.schema().has(field.name())) {
            values = fitted(sent.column(field.name()), field.type(), misfits);
        }
        // A file reader that knows a column to be unwanted checks it and sends it blank.
        boolean blanked = values.isConstant()
                && sent.schema().has(field.name())
                && !node.wanted().contains(field.name());
        for (int row = 0; !field.nullable() && !blanked && values.mayHaveNulls() && row < values.size(); row++) {
            if (values.isNull(row) && !isKept.test(row)) {
                misfits.add(row, "a value is required");
            }
        }
        for (int row = 0; !misfits.isEmpty() && row < values.size(); row++) {
            if (misfits.has(row) && (!deletes[row] || source.key().contains(field.name()))) {
                failures.add(row, field.name() + ": " + misfits.reason(row));
            }
        }
        return values;
    }

    private Column fitted(Column values, Type type, RowFailures misfits) {
        DomainViolations.find(values, misfits);
        return Casts.convert(without(misfits, values), type, zone, misfits);
    }

    private static Column without(RowFailures misfits, Column values) {
        if (misfits.isEmpty()) {
            return values;
        }
        ColumnBuilder sound = new ColumnBuilder(values.type(), values.size());
        for (int row = 0; row < values.size(); row++) {
            if (misfits.has(row)) {
                sound.appendNull();
            } else {
                sound.put(values, row);
            }
        }
        return sound.build();
    }

    private static void checkRowSizes(RowPack sent, RowFailures failures) {
        if (sent.retainedBytes() <= Limits.MAX_ROW_BYTES) {
            return;
        }
        for (int row = 0; row < sent.size(); row++) {
            long bytes = 0;
            for (Column column : sent.columns()) {
                bytes += column.type().isVariableWidth() ? column.end(row) - column.start(row) : Long.BYTES;
            }
            if (bytes > Limits.MAX_ROW_BYTES) {
                failures.add(row, "the row has " + bytes + " bytes, over the limit of " + Limits.MAX_ROW_BYTES);
            }
        }
    }

    private Column ops(Changes changes) {
        int size = changes.rows().size();
        Type type = node.shape().schema().field(NamingRules.OP).type();
        if (!node.wanted().contains(NamingRules.OP)) {
            return Column.nulls(type, size);
        }
        ColumnBuilder ops = new ColumnBuilder(type, size);
        for (int row = 0; row < size; row++) {
            ops.appendString(changes.op(row).toString());
        }
        return ops.build();
    }

    private Column sourceTimes(Changes changes, int firstCause, OutputCollector out) {
        if (!node.wanted().contains(NamingRules.SOURCE_TIME)) {
            return Column.nulls(Type.INSTANT, changes.rows().size());
        }
        long[] times = new long[changes.rows().size()];
        for (int row = 0; row < times.length; row++) {
            times[row] = out.moment().sourceMicros(firstCause + row);
        }
        return Column.ofLongs(Type.INSTANT, times, null);
    }
}
