package dev.freshet.flink.stage;

import dev.freshet.records.block.Origins;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The last stage: gathers each position's changes of the tables, in order, and its rejects. */
public final class ExitStage {
    /** All that a position has led to. */
    public record Outcome(
            InputPosition position, Map<String, RowPack> tables, Map<String, Origins> origins, List<Reject> rejects) {}

    private final ParcelInbox inbox;

    public ExitStage(StageGraph layout) {
        this.inbox = new ParcelInbox(layout, layout.committer());
    }

    /** Returns the position that the parcel completes, if it does. */
    public Optional<Outcome> take(byte[] parcel) {
        return inbox.take(parcel).map(delivery -> {
            Map<String, RowPack> tables = new LinkedHashMap<>();
            Map<String, Origins> origins = new HashMap<>();
            delivery.rows().forEach((cargo, rows) -> {
                if (rows.size() > 0) {
                    tables.put(cargo.reader(), rows.rows());
                    origins.put(cargo.reader(), rows.tags().origins(delivery.position()));
                }
            });
            return new Outcome(delivery.position(), tables, origins, delivery.rejects());
        });
    }

    /** Throws unless every position that has begun to arrive is complete. */
    public void requireAtRest() {
        inbox.requireEmpty();
    }
}
