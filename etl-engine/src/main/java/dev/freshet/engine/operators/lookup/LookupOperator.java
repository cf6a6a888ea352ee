package dev.freshet.engine.operators.lookup;

import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Adopting;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Keeping;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Output;
import dev.freshet.engine.step.Pacing;
import dev.freshet.engine.step.Relayout;
import dev.freshet.engine.step.Storing;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks each row up once, as it arrives, and passes it on with what it found. The input's columns are shared. */
final class LookupOperator implements Operator, Storing, Adopting {
    /** A row that was just taken back, in case the next is its new version. */
    private record Retracted(int cause, byte[] identity, byte[] question, byte[] values) {}

    /** Wide looked-up values end a pack early. */
    private static final int PACK_BYTES = 4 << 20;

    private final LookupProbe question;
    private final int[] questionColumns;
    private final LookupSide reference;
    private final MissingRowPolicy fallback;
    /** Null where no row is ever taken back. */
    private final @Nullable LookupResults answers;

    private final Schema schema;
    /** The columns that it adds, less those that nothing reads. */
    private final PackBuilder taken;

    private final ByteWriter scratch = new ByteWriter();
    private @Nullable Retracted retracted;
    private @Nullable RowPack rest;

    LookupOperator(
            LookupProbe question,
            LookupSide reference,
            MissingRowPolicy fallback,
            List<String> added,
            OperatorContext context) {
        Input input = question.input();
        this.question = question;
        this.questionColumns = input.schema().indexesOf(question.columns());
        this.reference = reference;
        this.fallback = fallback;
        this.answers = input.shape().changing() ? new LookupResults(input, context) : null;
        this.schema = context.schema();
        this.taken = new PackBuilder(schema.select(added));
    }

    /** What every step that runs this operator declares. */
    static Blueprint blueprint(LookupProbe question, LookupSide.Scope scope, boolean mayReject) {
        Input input = question.input();
        Input other = scope.match().input();
        return Blueprint.over(input)
                .reads(question.columns())
                .shows(LookupResults.identity(input.shape()))
                // Whoever mends a rejected row needs to see all of it.
                .shows(mayReject ? input.shape().visible() : List.of())
                .reads(other, scope.columns())
                .partitions(input, question.match().left()::values)
                .partitions(other, scope.match()::values)
                .keeps(Keeping.ANSWERS)
                .paced(mayReject ? Pacing.IRREGULAR : Pacing.BY_INPUT)
                .remembers(
                        "the rows of " + other.name() + (input.shape().changing() ? ", and what each row found" : ""),
                        question.match().left().columns());
    }

    @Override
    public void accept(int port, RowPack rows, Output out) {
        if (port == reference.port()) {
            reference.update(rows);
        } else {
            enrich(rows, out);
        }
    }

    @Override
    public boolean hasMore() {
        return rest != null;
    }

    @Override
    public void resume(Output out) {
        enrich(Objects.requireNonNull(rest), out);
    }

    @Override
    public List<Schema> layouts() {
        return List.of(taken.schema());
    }

    @Override
    public void reshape(List<Relayout> relayouts) {
        reference.reshape(relayouts.get(0));
        if (answers != null) {
            answers.reshape(relayouts.get(0));
        }
    }

    @Override
    public List<String> needs() {
        return Stream.concat(LookupResults.identity(question.input().shape()).stream(), taken.schema().names().stream())
                .toList();
    }

    @Override
    public void adopt(Rows all, State unused) {
        LookupResults known = answers;
        if (known != null && question.input().shape().key().isPresent()) {
            all.forEach(rows -> {
                Column[] identities = known.identities(rows);
                Column[] values = rows.columns(schema.indexesOf(taken.schema().names()));
                IntStream.range(0, rows.size()).forEach(row -> known.add(bytes(identities, row), bytes(values, row)));
            });
        }
    }

    @Override
    public Map<String, String> matched() {
        Map<String, String> matched = new HashMap<>();
        List<String> own = question.match().left().columns();
        IntStream.range(0, own.size())
                .forEach(i -> matched.put(
                        own.get(i), question.match().right().columns().get(i)));
        return matched;
    }

    private void enrich(RowPack rows, Output out) {
        LookupProbe.Asked asked = new LookupProbe.Asked(question, rows);
        Column[] identities = answers == null ? new Column[0] : answers.identities(rows);
        Column[] questions = rows.columns(questionColumns);
        int[] passed = new int[rows.size()];
        int row = 0;
        for (long takenBytes = 0; row < rows.size() && takenBytes < PACK_BYTES; row++) {
            byte[] values = answers == null
                    ? lookUp(asked, rows, row)
                    : follow(answers, bytes(identities, row), bytes(questions, row), asked, rows, row);
            if (values != null) {
                passed[taken.size()] = row;
                RowCodec.read(new ByteReader(values), taken, 0, taken.schema().size());
                taken.endRow();
                takenBytes += values.length;
            } else if (!rows.isRetraction(row)) {
                out.reject(rows, row, question.unanswered(rows, row));
            }
        }
        rest = row < rows.size() ? rows.slice(row, rows.size()) : null;
        out.emit(widened(taken.size() == rows.size() ? rows : rows.select(Arrays.copyOf(passed, taken.size()))));
    }

    @Override
    public void endPosition(Output out) {
        retracted = null;
    }

    private byte @Nullable [] lookUp(LookupProbe.Asked asked, RowPack rows, int row) {
        byte[] match = asked.match(row);
        byte[] values = match == null ? null : reference.find(match, asked.time(row));
        return values != null ? values : fallback.values(rows, row, match == null);
    }

    /** A retraction gives back what its row took. An update that looks for the same values keeps that too. */
    private byte @Nullable [] follow(
            LookupResults known, byte[] identity, byte[] asks, LookupProbe.Asked asked, RowPack rows, int row) {
        Retracted before = retracted;
        retracted = null;
        if (rows.isRetraction(row)) {
            byte[] values = known.remove(identity);
            retracted = values == null ? null : new Retracted(rows.cause(row), identity, asks, values);
            return values;
        }
        byte[] values = before != null
                        && before.cause() == rows.cause(row)
                        && known.canReplace(before.identity(), identity)
                        && Arrays.equals(before.question(), asks)
                ? before.values()
                : lookUp(asked, rows, row);
        known.add(identity, values);
        return values;
    }

    private RowPack widened(RowPack rows) {
        RowPack values = taken.build();
        List<Column> columns = new ArrayList<>(rows.columns());
        for (Field field : schema.fields().subList(columns.size(), schema.size())) {
            columns.add(
                    values.schema().has(field.name())
                            ? values.column(field.name())
                            : Column.nulls(field.type(), rows.size()));
        }
        return rows.withColumns(schema, columns);
    }

    private byte[] bytes(Column[] columns, int row) {
        return RowCodec.write(columns, row, scratch.clear()).toByteArray();
    }
}
