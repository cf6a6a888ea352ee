package dev.freshet.adsa.watch;

import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import dev.freshet.transport.http.HttpReply;
import dev.freshet.transport.http.HttpRoute;
import dev.freshet.warehouse.ResultSink;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * {@code /api/rejects}: the newest rejects in the warehouse. Only it knows those of earlier runs, and why it has refused
 * a row.
 */
public final class StoredRejects implements ResultSink {

    private final List<StatusReport.Reject> rejects = new ArrayList<>();

    private StoredRejects() {}

    public static HttpRoute route(Consumer<ResultSink> newestRejects) {
        return HttpRoute.get("/api/rejects", request -> {
            StoredRejects stored = new StoredRejects();
            newestRejects.accept(stored);
            return HttpReply.json(stored.rejects);
        });
    }

    @Override
    public void columns(Schema schema) {}

    @Override
    public void rows(RowPack rows) {
        for (int row = 0; row < rows.size(); row++) {
            rejects.add(new StatusReport.Reject(
                    rows.column("rejected_at").getLong(row) / 1_000,
                    rows.column("step").getString(row),
                    rows.column("origin").getString(row),
                    rows.column("reason").getString(row)));
        }
    }
}
