package dev.freshet.engine.operators.source;

import dev.freshet.engine.sort.Scratch;
import dev.freshet.engine.step.BlockingOperator;
import dev.freshet.engine.step.Moment;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Output;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Schema;
import java.util.BitSet;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Gives a keyed source's final rows offline. It sorts the changes for as long as each stands by itself. From the first
 * that depends on a stored value, it keeps the rows by key, as the service does.
 */
final class BlockingKeyedSource implements BlockingOperator {
    private final Schema schema;
    private final SortingFold fold;
    private final KeyedSourceOperator images;
    /** The columns in which "unchanged" may mean something other than NULL. */
    private final BitSet significant = new BitSet();

    private boolean sorting = true;
    private @Nullable Iterator<RowPack> stored;

    BlockingKeyedSource(SourceSpec source, OperatorContext context, Scratch scratch) {
        this.schema = context.schema();
        this.fold = new SortingFold(schema, source.key(), context.packSize(), scratch);
        this.images = new KeyedSourceOperator(source, context);
        for (int column = 0; column < schema.size(); column++) {
            significant.set(column, !schema.field(column).nullable());
        }
    }

    @Override
    public void accept(int port, RowPack rows, Output out) {
        if (sorting && !needsStoredValues(rows)) {
            fold.add(KeptColumns.removeFrom(rows, schema));
            return;
        }
        Output rejects = new RejectsOnly(out);
        while (sorting) {
            RowPack sorted = fold.next();
            images.accept(port, sorted, rejects);
            sorting = !sorted.isEmpty();
        }
        images.accept(port, rows, rejects);
    }

    @Override
    public boolean emitNext(Output out) {
        if (sorting) {
            return fold.emitNext(out);
        } else if (stored == null) {
            stored = images.currentRows().iterator();
        }
        if (!stored.hasNext()) {
            return false;
        }
        out.emit(stored.next());
        return true;
    }

    private boolean needsStoredValues(RowPack rows) {
        for (int column = 0; column < schema.size(); column++) {
            Column values = rows.column(column);
            if (!values.isConstant() || !values.isNull(0)) {
                significant.set(column);
            }
        }
        Column kept = KeptColumns.of(rows);
        for (int row = 0; row < (kept.isConstant() ? 1 : rows.size()); row++) {
            if (!kept.isNull(row) && KeptColumns.read(kept, row).columns.intersects(significant)) {
                return true;
            }
        }
        return false;
    }

    private record RejectsOnly(Output out) implements Output {
        @Override
        public Moment moment() {
            return out.moment();
        }

        @Override
        public void emit(RowPack rows) {
            // Only the final rows are put out.
        }

        @Override
        public void reject(RowPack rows, int row, String reason) {
            out.report(rows, row, reason);
        }

        @Override
        public void reject(String origin, String reason, String text) {
            out.reject(origin, reason, text);
        }
    }
}
