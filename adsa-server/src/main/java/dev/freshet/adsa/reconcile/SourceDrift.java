package dev.freshet.adsa.reconcile;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.change.backfill.RowSpool;
import dev.freshet.engine.change.reconcile.RowComparison;
import dev.freshet.engine.change.safety.HistoryGaps;
import dev.freshet.engine.expr.Casts;
import dev.freshet.engine.operators.source.LateChangeDetector;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.state.State;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.Op;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.SourceSpec;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** How far what the pipeline has been told of a keyed source is from the {@link SourceOriginal}. */
final class SourceDrift {
    private static final int BLOCK_ROWS = 8_192;
    private static final int BLOCK_BYTES = 2 << 20;

    final SourceOriginal original;
    final SourceSpec source;
    /** Of the columns that the pipeline reads and the original has, once that has been read. */
    RowComparison comparison;

    private final PlanNode node;
    private final ZoneId zone;
    private final State earlier;
    /** The columns that the original lacks, whose stored values stay. */
    private final Set<String> lacking = new HashSet<>();

    private boolean looked;
    private boolean mayDiffer = true;
    private long unreadable;
    private long moving;
    private long outdated;

    /** {@code earlier} is an empty state that outlasts the snapshots. */
    SourceDrift(SourceOriginal original, Plan plan, State earlier) {
        this.original = original;
        this.source = plan.pipeline().source(original.source()).orElseThrow().spec();
        this.node = plan.nodes().stream()
                .filter(found -> found.isSource() && found.name().equals(source.name()))
                .findAny()
                .orElseThrow();
        this.zone = plan.pipeline().zone();
        this.earlier = earlier;
        this.comparison = comparisonWithout(source, node, Set.of());
    }

    private static RowComparison comparisonWithout(SourceSpec source, PlanNode node, Set<String> ignored) {
        return new RowComparison(
                source.schema(),
                source.key(),
                source.schema().names().stream()
                        .filter(name -> node.wanted().contains(name) && !ignored.contains(name))
                        .toList());
    }

    /** Notes the keys that differ now. Later only those count that still differ in the same way. Returns whether there are any. */
    boolean lookAhead(StateSnapshot snapshot) throws InterruptedException {
        compare(snapshot, difference -> earlier.put(difference.key(), signature(difference)));
        looked = true;
        return mayDiffer;
    }

    /** Gives the changes that would bring the pipeline up to the original, in blocks, and tells of each key. */
    void changes(StateSnapshot snapshot, Consumer<RowComparison.Difference> each, Consumer<Changes> blocks)
            throws InterruptedException {
        ChangesBuilder block = new ChangesBuilder(source.name(), original.origin(), source.schema());
        moving = 0;
        compare(snapshot, difference -> {
            if (looked && !Arrays.equals(earlier.get(difference.key()), signature(difference))) {
                moving++;
                return;
            }
            each.accept(difference);
            add(difference, block);
            if (block.size() == BLOCK_ROWS || block.sizeInBytes() > BLOCK_BYTES) {
                blocks.accept(block.build());
            }
        });
        if (block.size() > 0) {
            blocks.accept(block.build());
        }
    }

    /** What could not be compared. */
    List<String> leftOut(HistoryGaps gaps) {
        List<String> leftOut = new ArrayList<>();
        if (unreadable > 0) {
            leftOut.add(original.origin() + ": " + unreadable
                    + " of its rows cannot be read, so no key is taken to be gone from it");
        }
        source.schema().names().stream()
                .filter(column -> lacking.contains(column) && gaps.lacks(source.name(), column))
                .forEach(column -> leftOut.add("column " + column + " of source " + source.name()
                        + " is not compared: neither " + original.origin() + " nor the pipeline's state has it"));
        return leftOut;
    }

    /** A key that is changing is no gap in the comparison, as the change on its way replaces its whole row. */
    List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (moving > 0) {
            notes.add(original.origin() + ": " + moving + " of its keys were changing");
        }
        if (outdated > 0) {
            notes.add(original.origin() + ": " + outdated + " of its rows are older than their keys' last changes");
        }
        return notes;
    }

    /** A source that has agreed once is not read again. */
    private void compare(StateSnapshot snapshot, Consumer<RowComparison.Difference> sink) throws InterruptedException {
        if (!mayDiffer) {
            return;
        }
        RowSpool rows = snapshot.spool(source.schema());
        unreadable = 0;
        original.reader().read(changes -> {
            unreadable += changes.unreadable().size();
            int[] present = IntStream.range(0, changes.rows().size())
                    .filter(row -> changes.op(row) != Op.DELETE)
                    .toArray();
            RowPack given = changes.givenColumns();
            source.schema().names().stream()
                    .filter(name -> !given.schema().has(name))
                    .forEach(lacking::add);
            rows.add(Casts.conform(given.select(present), source.schema(), zone));
        });
        comparison = comparisonWithout(source, node, lacking);
        mayDiffer = false;
        outdated = 0;
        LateChangeDetector late = snapshot.lateChangesOf(node);
        comparison.run(rows::forEach, snapshot.rowsOf(node), snapshot::scratchState, difference -> {
            byte[] expected = difference.expected();
            if (expected != null && late.isLate(decoded(expected), 0)) {
                outdated++;
            } else if (expected != null || unreadable == 0) {
                mayDiffer = true;
                sink.accept(difference);
            }
        });
    }

    private RowPack decoded(byte[] row) {
        PackBuilder pack = new PackBuilder(source.schema(), 1);
        RowCodec.read(new ByteReader(row), pack, 0, source.schema().size());
        pack.endRow();
        return pack.build();
    }

    /** A delete keeps only its key: its other values are those of before, and would date it wrongly. */
    private void add(RowComparison.Difference difference, ChangesBuilder block) {
        boolean deletes = difference.expected() == null;
        ByteReader row = new ByteReader(requireNonNull(deletes ? difference.found() : difference.expected()));
        for (int column = 0; column < source.schema().size(); column++) {
            if (deletes && !source.key().contains(source.schema().field(column).name())) {
                RowCodec.skip(row);
                block.column(column).appendNull();
            } else if (lacking.contains(source.schema().field(column).name())) {
                RowCodec.skip(row);
                block.markUnchanged(column);
            } else {
                RowCodec.read(row, block.column(column));
            }
        }
        block.endRow(deletes ? Op.DELETE : Op.UPDATE, ChangesBuilder.UNKNOWN, ChangesBuilder.UNKNOWN);
    }

    private static byte[] signature(RowComparison.Difference difference) {
        return new ByteWriter()
                .writeSized(Objects.requireNonNullElse(difference.expected(), new byte[0]))
                .writeSized(Objects.requireNonNullElse(difference.found(), new byte[0]))
                .toByteArray();
    }
}
