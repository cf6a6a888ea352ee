package dev.freshet.adsa.change;

import dev.freshet.engine.change.safety.PlanChange;
import dev.freshet.engine.change.safety.TableChange;
import dev.freshet.records.pack.RowPack;
import dev.freshet.warehouse.Remodeling;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A change of plan, and what it needs from outside.
 *
 * @param id goes on record with the new plan
 * @param warehouse needed where the change {@linkplain #touchesWarehouse touches it}
 * @param files gives a source's rows from the files that came with the change
 */
public record PlanChangeOrder(
        String id, PlanChange change, Supplier<Remodeling> warehouse, BiConsumer<String, Consumer<RowPack>> files) {
    /** Whether it takes more than loading under the new plan. */
    public static boolean touchesWarehouse(PlanChange change) {
        return !Set.copyOf(change.before().tableSpecs())
                        .equals(Set.copyOf(change.after().tableSpecs()))
                || !change.before().viewSpecs().equals(change.after().viewSpecs())
                || change.tables().stream().anyMatch(TableChange::filled)
                || !change.tablesRead().isEmpty()
                || !change.restarted().isEmpty();
    }
}
