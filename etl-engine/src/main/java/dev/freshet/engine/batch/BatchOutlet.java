package dev.freshet.engine.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.engine.flow.FlowOutlet;
import dev.freshet.engine.operators.source.SortingFold;
import dev.freshet.engine.plan.OfflinePlan;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.sort.Scratch;
import dev.freshet.engine.step.Moment;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Limits;
import java.util.LinkedHashMap;
import java.util.Map;

/** Passes on final rows and rejects. All commit groups share it, and each table belongs to one of them. */
final class BatchOutlet implements FlowOutlet {
    private final BatchOutput output;
    private final Map<String, SortingFold> folds = new LinkedHashMap<>();
    private final PackBuilder rejects = new PackBuilder(BatchRunner.REJECTS);

    BatchOutlet(OfflinePlan offline, int packSize, Scratch scratch, BatchOutput output) {
        this.output = output;
        for (Plan.Table table : offline.plan().tables()) {
            if (offline.needsFold(table)) {
                TableSpec spec = table.spec();
                folds.put(spec.name(), new SortingFold(spec.schema(), spec.key(), packSize, scratch));
            }
        }
    }

    @Override
    public void add(String table, RowPack rows) {
        SortingFold fold = folds.get(table);
        if (fold == null) {
            output.add(table, rows);
        } else {
            fold.add(rows);
        }
    }

    @Override
    public synchronized void reject(Reject reject) {
        rejects.add(reject.step(), storable(reject.origin()), storable(reject.reason()), storable(reject.row()));
    }

    @Override
    public synchronized void complete(Moment moment) {
        if (rejects.size() > 0) {
            output.reject(rejects.build());
        }
    }

    /** Passes on the folded tables, once the flow has no more. */
    void finish() {
        folds.forEach((table, fold) -> {
            for (RowPack rows = fold.next(); !rows.isEmpty(); rows = fold.next()) {
                output.add(table, rows);
            }
        });
    }

    /** A reject must not be refused in its turn, so its text is made valid and kept within a row's limit. */
    private static String storable(String text) {
        int longest = Limits.MAX_ROW_BYTES / 4;
        String kept = text.length() <= longest ? text : text.substring(0, longest) + "...";
        return new String(kept.getBytes(UTF_8), UTF_8);
    }
}
