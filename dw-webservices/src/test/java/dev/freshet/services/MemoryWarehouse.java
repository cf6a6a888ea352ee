package dev.freshet.services;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Schema;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.Commit;
import dev.freshet.warehouse.CommitResult;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.RejectsTable;
import dev.freshet.warehouse.ResultSink;
import dev.freshet.warehouse.Warehouse;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.WarehouseViews;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Records the rows that reach the far end of the services. Its calls can be made to fail. */
public final class MemoryWarehouse implements Warehouse {
    /** Thrown by the next commits, one each, before they write. */
    public final Deque<RuntimeException> failures = new ConcurrentLinkedDeque<>();
    /** Makes the next commit fail after it has written. */
    public volatile boolean loseReply;

    public volatile Consumer<ResultSink> answer = sink -> sink.columns(Schema.of());
    public final List<Commit> commits = new CopyOnWriteArrayList<>();

    private final Map<String, List<List<Object>>> tables = new HashMap<>();
    private final Map<String, Claim> groups = new HashMap<>();
    private final Set<String> requests = new HashSet<>();

    public MemoryWarehouse(List<TableSpec> specs) {
        Stream.concat(specs.stream(), Stream.of(RejectsTable.TABLE))
                .forEach(table -> tables.put(table.name(), new ArrayList<>()));
    }

    public synchronized List<List<Object>> rows(TableSpec table) {
        return List.copyOf(tables.get(table.name()));
    }

    @Override
    public synchronized Claim claim(String group, String logId, long logEnd) {
        return groups.merge(
                group,
                new Claim(1, Claim.START, 0),
                (old, first) -> new Claim(old.fence() + 1, old.position(), old.stagedMicros()));
    }

    @Override
    public synchronized CommitResult commit(Commit commit, Iterable<Part> parts) {
        if (!failures.isEmpty()) {
            throw failures.remove();
        }
        Claim claim = groups.get(commit.group());
        if (claim.fence() != commit.fence()) {
            throw new WarehouseException(WarehouseException.Kind.FATAL, "fenced off");
        }
        if (claim.position() != commit.to()) {
            assertThat(commit.from()).isEqualTo(claim.position());
            List<Part> all = new ArrayList<>();
            parts.forEach(all::add);
            all.forEach(this::apply);
            groups.put(commit.group(), new Claim(commit.fence(), commit.to(), commit.stagedMicros()));
            commits.add(commit);
        }
        if (loseReply) {
            loseReply = false;
            throw new WarehouseException(WarehouseException.Kind.OUTAGE, "COMMIT went unanswered");
        }
        return CommitResult.NOTHING_REFUSED;
    }

    @Override
    public synchronized boolean append(String table, String requestId, RowPack rows) {
        boolean isNew = requests.add(table + " " + requestId);
        if (isNew) {
            tables.get(table).addAll(Samples.rows(rows));
        }
        return isNew;
    }

    @Override
    public void query(String sql, ResultSink sink) {
        answer.accept(sink);
    }

    @Override
    public void rejects(ResultSink sink) {
        answer.accept(sink);
    }

    @Override
    public void newestRejects(ResultSink sink) {
        answer.accept(sink);
    }

    @Override
    public WarehouseViews views() {
        throw new UnsupportedOperationException();
    }

    @Override
    public String description() {
        return "memory";
    }

    @Override
    public void close() {}

    private void apply(Part part) {
        tables.get(part.table()).addAll(Samples.rows(part.upserts()));
        tables.get(part.table()).addAll(Samples.rows(part.inserts()));
    }
}
