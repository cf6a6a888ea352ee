package dev.freshet.adsa.change;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.change.safety.TableChange;
import dev.freshet.engine.flow.FlowOutlet;
import dev.freshet.engine.step.Moment;
import dev.freshet.records.FreshetException;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.Remodeling;
import dev.freshet.warehouse.part.FoldedParts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The shadow tables of a change of plan. As a flow's outlet it takes their rows, and drops all else. */
public final class ShadowTables implements FlowOutlet {
    private static final Logger LOG = LoggerFactory.getLogger(ShadowTables.class);
    private static final long MOST_HELD_BYTES = 16 << 20;

    private final Map<String, Consumer<List<RowPack>>> shadows = new LinkedHashMap<>();
    private final Map<String, List<RowPack>> held = new HashMap<>();
    private long heldBytes;

    void open(TableChange table, boolean asked, Remodeling warehouse) {
        TableSpec spec = table.spec();
        warehouse.createShadow(spec, table.before(), table.keepsDefinition(), asked);
        shadows.put(
                spec.name(),
                changes -> warehouse.fillShadow(
                        spec, () -> FoldedParts.fold(spec, changes).iterator()));
    }

    List<String> tables() {
        return List.copyOf(shadows.keySet());
    }

    @Override
    public void add(String table, RowPack rows) {
        if (shadows.containsKey(table) && !rows.isEmpty()) {
            held.computeIfAbsent(table, name -> new ArrayList<>()).add(rows);
            heldBytes += rows.retainedBytes();
            if (heldBytes > MOST_HELD_BYTES) {
                flush();
            }
        }
    }

    /** The old plan reports the same, and the new one's first log entry reports the rest. */
    @Override
    public void reject(Reject reject) {}

    @Override
    public void complete(Moment moment) {}

    void flush() {
        held.forEach((table, changes) -> requireNonNull(shadows.get(table)).accept(changes));
        held.clear();
        heldBytes = 0;
    }

    /** It must not hide the failure that led here. */
    void abandon(Remodeling warehouse) {
        try {
            shadows.keySet().forEach(warehouse::dropShadow);
        } catch (FreshetException e) {
            LOG.warn("a table named freshet_new_... is left until the next attempt: {}", e.getMessage());
        }
    }
}
