package dev.freshet.adsa.change;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.change.backfill.RowSpool;
import dev.freshet.engine.expr.Casts;
import dev.freshet.engine.sort.Scratch;
import dev.freshet.records.BackgroundThread;
import dev.freshet.records.FreshetException;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.Remodeling;
import java.time.ZoneId;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;

/** A table's rows as of one instant. They go to disk at the database's own pace, while loading may go on. */
public final class TableSnapshot implements AutoCloseable {
    private final RowSpool rows;
    private final CompletableFuture<Void> begun = new CompletableFuture<>();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final BackgroundThread reader;

    private TableSnapshot(TableSpec table, Remodeling warehouse, Scratch scratch, ZoneId zone) {
        rows = new RowSpool(table.schema(), scratch);
        BackgroundThread.Work reading = () -> {
            warehouse.read(table, pack -> {
                begun.complete(null);
                rows.add(Casts.conform(pack, table.schema(), zone));
            });
            ended.complete(null);
        };
        reader = BackgroundThread.of("copy of " + table.name(), reading, ended::completeExceptionally)
                .start();
    }

    /** Returns once later commits can no longer show in the copy. */
    public static TableSnapshot begin(TableSpec table, Remodeling warehouse, Scratch scratch, ZoneId zone) {
        TableSnapshot copy = new TableSnapshot(table, warehouse, scratch, zone);
        try {
            waitFor(CompletableFuture.anyOf(copy.begun, copy.ended));
            return copy;
        } catch (RuntimeException e) {
            copy.close();
            throw e;
        }
    }

    public void forEach(Consumer<RowPack> sink) {
        waitFor(ended);
        rows.forEach(sink);
    }

    @Override
    public void close() {
        reader.close();
    }

    private static void waitFor(CompletableFuture<?> event) {
        try {
            event.get();
        } catch (ExecutionException e) {
            throw (FreshetException) requireNonNull(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted while reading a table");
        }
    }
}
