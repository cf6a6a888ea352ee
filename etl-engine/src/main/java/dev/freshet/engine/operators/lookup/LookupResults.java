package dev.freshet.engine.operators.lookup;

import dev.freshet.engine.state.KeyCounts;
import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Relayout;
import dev.freshet.engine.step.Shape;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What each current row of a changing input took, so that its retraction gives back the same. Where the input has no
 * key, equal rows may have taken different things; they are stacked, and the latest is taken back first.
 *
 * <pre>
 * with a key   key                   → values; nothing for a rejected row
 * with none    row                   → copies (unsigned)
 *              row, copy (unsigned)  → values; nothing for a rejected copy
 * </pre>
 */
final class LookupResults {
    private final boolean keyed;
    private final int[] identityColumns;
    private final State taken;
    private final KeyCounts copies;
    private final ByteWriter scratch = new ByteWriter();

    LookupResults(Input input, OperatorContext context) {
        this.keyed = input.shape().key().isPresent();
        this.identityColumns = input.schema()
                .indexesOf(input.shape().key().orElse(input.schema().names()));
        this.taken = context.state("taken");
        this.copies = new KeyCounts(context.state("copies"));
    }

    /** The columns that tell an input's rows apart, if there is anything to remember of them. */
    static List<String> identity(Shape input) {
        return input.changing() ? input.key().orElse(input.visible()) : List.of();
    }

    Column[] identities(RowPack rows) {
        return rows.columns(identityColumns);
    }

    /** Whether a row that follows a retraction with the same cause can be its new version. */
    boolean canReplace(byte[] before, byte[] after) {
        return !keyed || Arrays.equals(before, after);
    }

    void add(byte[] identity, byte @Nullable [] values) {
        byte[] key = keyed ? identity : copyKey(identity, copies.add(identity, 1));
        if (values != null) {
            taken.put(key, values);
        }
    }

    byte @Nullable [] remove(byte[] identity) {
        byte[] key = keyed ? identity : copyKey(identity, copies.add(identity, -1) + 1);
        byte[] values = taken.get(key);
        if (values != null) {
            taken.remove(key);
        }
        return values;
    }

    void reshape(Relayout values) {
        taken.replaceAll(values::apply);
    }

    private byte[] copyKey(byte[] identity, long copy) {
        return scratch.clear().write(identity).writeUnsigned(copy).toByteArray();
    }
}
