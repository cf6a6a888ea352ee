package dev.freshet.engine.change.adoption;

import dev.freshet.engine.change.backfill.RowKeys;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Adopting;
import dev.freshet.engine.step.Shape;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Fills in the columns that a fact matched or took in a lookup. The adopted table needs only the looked-up row's key
 * for that.
 */
final class LookupColumnFiller {
    private final RowTrace side;
    private final List<String> sideKey;
    private final Schema fetched;
    private final State byKey;
    private boolean indexed;

    private LookupColumnFiller(RowTrace side, List<String> sideKey, Schema fetched, State byKey) {
        this.side = side;
        this.sideKey = sideKey;
        this.fetched = fetched;
        this.byKey = byKey;
    }

    /** The trace of a lookup's rows, with the columns that the other side can add. */
    static RowTrace complete(
            PlanNode node, Adopting lookup, RowTrace trace, RowTrace side, Supplier<State> scratch, ZoneId zone) {
        PlanNode.Edge edge = node.inputs().get(0);
        Map<String, String> taken = new HashMap<>();
        node.blueprint()
                .columns()
                .forEach(column -> column.needs().stream()
                        .filter(need -> need.port() == edge.port())
                        .forEach(need -> taken.put(column.field().name(), need.name())));
        Map<String, String> ownNames = new HashMap<>();
        taken.forEach((own, theirs) -> {
            if (trace.knows(own)) {
                ownNames.put(theirs, own);
            }
        });
        Map<String, String> missing = new HashMap<>(taken);
        missing.putAll(lookup.matched());
        missing.entrySet().removeIf(column -> trace.knows(column.getKey()) || !side.knows(column.getValue()));
        Shape other = edge.from().shape();
        List<String> key = other.key().orElse(List.of());
        if (missing.isEmpty()
                || key.isEmpty()
                || !key.stream().allMatch(name -> ownNames.containsKey(name) && side.knows(name))) {
            return trace;
        }
        Schema fetched =
                other.schema().select(missing.values().stream().distinct().toList());
        LookupColumnFiller found = new LookupColumnFiller(side, key, fetched, scratch.get());
        Schema schema = node.shape().schema();
        Set<String> held = new HashSet<>(trace.held());
        held.addAll(missing.keySet());
        Set<String> guessed = new HashSet<>(trace.guessed());
        guessed.removeAll(missing.keySet());
        Adopting.Rows completed = trace.rows().map(rows -> {
            RowPack more = RowTracer.renamed(
                    found.fetch(rows, key.stream().map(ownNames::get).toList()), missing, schema, zone);
            return rows.withColumns(
                    schema,
                    schema.names().stream()
                            .map(name -> (missing.containsKey(name) ? more : rows).column(name))
                            .toList());
        });
        return new RowTrace(trace.table(), completed, held, guessed, trace.whole(), trace.dated());
    }

    private RowPack fetch(RowPack rows, List<String> key) {
        if (!indexed) {
            side.rows().forEach(pack -> {
                RowKeys keys = new RowKeys(pack, sideKey);
                RowKeys values = new RowKeys(pack, fetched.names());
                IntStream.range(0, pack.size()).forEach(row -> byKey.put(keys.of(row), values.of(row)));
            });
            indexed = true;
        }
        RowKeys keys = new RowKeys(rows, key);
        PackBuilder found = new PackBuilder(fetched, rows.size());
        for (int row = 0; row < rows.size(); row++) {
            byte[] values = byKey.get(keys.of(row));
            if (values == null) {
                IntStream.range(0, fetched.size())
                        .forEach(column -> found.column(column).appendNull());
            } else {
                RowCodec.read(new ByteReader(values), found, 0, fetched.size());
            }
            found.endRow();
        }
        return found.build();
    }
}
