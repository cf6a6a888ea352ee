package dev.freshet.engine.change.adoption;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.change.backfill.RowKeys;
import dev.freshet.engine.change.safety.PlanComparison;
import dev.freshet.engine.flow.driver.StoredStep;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.state.State;
import dev.freshet.engine.state.StateStore;
import dev.freshet.engine.step.Keeping;
import dev.freshet.engine.step.Recalling;
import dev.freshet.records.block.Block;
import dev.freshet.records.block.BlockCodec;
import dev.freshet.records.block.Bookmark;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.ChangesCodec;
import dev.freshet.records.block.Op;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.SourceSpec;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A keyed source's changes, read again from their start after its rows were adopted. Sent as they are, they would take a
 * dimension through its old versions once more. So each key's changes are sent only from the last one that gives the
 * adopted row. That one replaces all before it, so the key ends as it would have anyway.
 */
public final class SourceCatchUp {
    private final SourceSpec source;
    private final List<String> columns;
    private final State adopted;

    /** Each block, after the number of its first change. */
    private final State blocks;

    /** For each key, the number of the first change to send. */
    private final State firstChanges;

    private final ChangesCodec codec = new ChangesCodec();
    private long heldBlocks;
    private long heldChanges;

    /** {@code adoption} is the state that adopting the tables gives. Only {@code scratch} is kept. */
    public SourceCatchUp(Plan plan, SourceSpec source, StateStore adoption, StateStore scratch) {
        this.source = source;
        this.columns = source.schema().names();
        this.adopted = scratch.open(source.name() + " adopted");
        this.blocks = scratch.open(source.name() + " blocks");
        this.firstChanges = scratch.open(source.name() + " first changes");
        StoredStep stored = new StoredStep(
                PlanComparison.of(plan).source(source.name()),
                adoption,
                plan.pipeline().zone());
        ((Recalling) stored.newOperator()).recall(rows -> {
            RowKeys keys = new RowKeys(rows, source.key());
            RowKeys values = new RowKeys(rows, columns);
            IntStream.range(0, rows.size()).forEach(row -> adopted.put(keys.of(row), values.of(row)));
        });
    }

    /** Whether sending the source's old changes again could add versions to a dimension. */
    public static boolean isNeeded(Plan plan, SourceSpec source) {
        PlanComparison plans = PlanComparison.of(plan);
        return source.isKeyed()
                && plans.behind(plans.source(source.name())).stream()
                        .anyMatch(step -> step.blueprint().keeping() == Keeping.HISTORY);
    }

    /** Keeps the next changes for later, and returns what is left to send with their cursor. */
    public Changes hold(Changes changes) {
        byte[] block = BlockCodec.seal(source.name(), 0, Bookmark.START, "", true, codec.write(List.of(changes)));
        blocks.put(
                bytes(heldBlocks++),
                new ByteWriter().writeLong(heldChanges).writeSized(block).toByteArray());
        RowKeys keys = new RowKeys(changes.rows(), source.key());
        for (int row = 0; row < changes.rows().size(); row++, heldChanges++) {
            byte[] key = keys.of(row);
            if (givesAdoptedRow(changes, row, key)) {
                firstChanges.put(key, bytes(heldChanges));
            }
        }
        return new ChangesBuilder(changes.source(), changes.origin(), source.schema()).build();
    }

    /** Gives the changes to send, in their order. */
    public Iterator<Changes> release() {
        return LongStream.range(0, heldBlocks)
                .mapToObj(number -> new ByteReader(requireNonNull(blocks.get(bytes(number)))))
                .map(held -> due(held.readLong(), BlockCodec.read(new ByteReader(held.readSized()), codec)))
                .iterator();
    }

    private Changes due(long firstNumber, Block block) {
        Changes changes = block.changes().get(0);
        RowKeys keys = new RowKeys(changes.rows(), source.key());
        boolean[] due = new boolean[changes.rows().size()];
        for (int row = due.length - 1; row >= 0; row--) {
            byte[] first = firstChanges.get(keys.of(row));
            due[row] = first == null
                    || new ByteReader(first).readLong() <= firstNumber + row
                    || (isKeyChange(changes, row) && due[row + 1]);
        }
        return changes.select(
                IntStream.range(0, due.length).filter(row -> due[row]).toArray());
    }

    /** A column that no table holds was adopted as NULL, so a NULL matches any value. */
    private boolean givesAdoptedRow(Changes changes, int row, byte[] key) {
        byte[] stored = adopted.get(key);
        if (changes.op(row) == Op.DELETE) {
            return stored == null && !isKeyChange(changes, row);
        } else if (stored == null || !changes.unchanged().columns(row).isEmpty()) {
            return false;
        }
        RowPack known = RowKeys.read(source.schema(), List.of(stored));
        List<String> valued =
                columns.stream().filter(name -> !known.column(name).isNull(0)).toList();
        return Arrays.equals(new RowKeys(known, valued).of(0), new RowKeys(changes.rows(), valued).of(row));
    }

    /** Whether this is the delete of a row that the next change gives a new key, and takes values from. */
    private static boolean isKeyChange(Changes changes, int row) {
        return row + 1 < changes.rows().size() && changes.unchanged().hasNewKey(row + 1);
    }

    private static byte[] bytes(long number) {
        return new ByteWriter().writeLong(number).toByteArray();
    }
}
