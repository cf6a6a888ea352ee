package dev.freshet.engine.change.adoption;

import dev.freshet.engine.change.backfill.RowKeys;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Adopting;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/** Gives a source the rows that the adopted tables tell of it. */
final class SourceSeeder {
    private final RowTracer traces;
    private final SeedRunner runs;
    private final Supplier<State> scratchStates;

    SourceSeeder(RowTracer traces, SeedRunner runs, Supplier<State> scratchStates) {
        this.traces = traces;
        this.runs = runs;
        this.scratchStates = scratchStates;
    }

    Optional<AdoptedRows> rows(PlanNode source) {
        if (!source.shape().changing()) {
            return traces.whole(source).map(trace -> AdoptedRows.of(source, trace));
        }
        List<String> key = source.shape().key().orElseThrow();
        List<RowTrace> keyed = traces.of(source).stream()
                .filter(trace -> trace.held().containsAll(key))
                .sorted(Comparator.comparing(trace -> !trace.dated()))
                .toList();
        if (keyed.isEmpty()) {
            return Optional.empty();
        }
        Set<String> unknown = new TreeSet<>(source.shape().schema().names());
        unknown.removeIf(column -> key.contains(column) || keyed.stream().anyMatch(trace -> trace.knows(column)));
        Adopting.Rows rows = keyed.size() == 1 ? keyed.get(0).rows() : merged(source, key, keyed);
        return Optional.of(
                new AdoptedRows(runs.images(source, rows), unknown, keyed.get(0).table()));
    }

    /** One row for each key, with the columns of all tables. Of two values, the later table's stands. */
    private Adopting.Rows merged(PlanNode source, List<String> key, List<RowTrace> keyed) {
        Schema schema = source.shape().schema();
        State rowsByKey = scratchStates.get();
        for (RowTrace trace : keyed) {
            trace.rows().forEach(rows -> {
                RowKeys keys = new RowKeys(rows, key);
                for (int row = 0; row < rows.size(); row++) {
                    byte[] earlier = rowsByKey.get(keys.of(row));
                    RowPack other = earlier == null ? null : RowKeys.read(schema, List.of(earlier));
                    ByteWriter values = new ByteWriter();
                    for (int i = 0; i < schema.size(); i++) {
                        if (other == null
                                || trace.knows(schema.field(i).name())
                                || other.column(i).isNull(0)) {
                            RowCodec.write(rows.column(i), row, values);
                        } else {
                            RowCodec.write(other.column(i), 0, values);
                        }
                    }
                    rowsByKey.put(keys.of(row), values.toByteArray());
                }
            });
        }
        return RowKeys.valuesOf(rowsByKey, schema);
    }
}
