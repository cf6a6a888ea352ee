package dev.freshet.lazy.store;

import dev.freshet.lazy.format.Packs;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.duckdb.DuckDBDataChunkWriter;
import org.jspecify.annotations.Nullable;

/** Rows that SQL can read as a table, any number of times. DuckDB's threads pull them, each a part at a time. */
final class VirtualTable implements AutoCloseable {
    /** A share of the rows that one thread reads, such as those of one file. */
    interface Part {
        Packs open() throws IOException;
    }

    final Schema schema;
    final long expectedRows;

    private final List<Part> parts;
    private final String call;
    private final Runnable onClose;
    private final Set<Packs> open = ConcurrentHashMap.newKeySet();
    private final AtomicReference<Throwable> failure = new AtomicReference<>();

    VirtualTable(Schema schema, List<Part> parts, long expectedRows, String call, Runnable onClose) {
        this.schema = schema;
        this.parts = parts;
        this.expectedRows = expectedRows;
        this.call = call;
        this.onClose = onClose;
    }

    String select() {
        return "SELECT " + VectorColumns.conversions(schema) + " FROM " + call;
    }

    int parts() {
        return parts.size();
    }

    /** Throws what a part threw, if any did. DuckDB itself passes on only the message. */
    void rethrow() throws IOException {
        Throwable thrown = failure.get();
        if (thrown instanceof IOException io) {
            throw io;
        } else if (thrown instanceof Error error) {
            throw error;
        } else if (thrown instanceof RuntimeException unchecked) {
            throw unchecked;
        }
    }

    /** Closes the parts that are still open, as they are when a query stops reading early. */
    @Override
    public void close() throws IOException {
        onClose.run();
        for (Packs packs : open) {
            packs.close();
        }
    }

    /** One thread's position in one scan of the table. */
    final class Cursor {
        private @Nullable Packs packs;
        private @Nullable RowPack pack;
        private int row;

        /** The cursors of one reading share the number of the next part. */
        int fill(AtomicInteger nextPart, DuckDBDataChunkWriter chunk) throws IOException {
            try {
                int capacity = (int) chunk.capacity();
                int filled = 0;
                for (RowPack rows; filled < capacity && (rows = current(nextPart)) != null; ) {
                    int count = Math.min(capacity - filled, rows.size() - row);
                    for (int i = 0; i < schema.size(); i++) {
                        VectorColumns.copy(rows.column(i), row, count, chunk.vector(i), filled);
                    }
                    row += count;
                    filled += count;
                }
                return filled;
            } catch (IOException | RuntimeException | Error e) {
                failure.compareAndSet(null, e);
                throw e;
            }
        }

        private @Nullable RowPack current(AtomicInteger nextPart) throws IOException {
            while (pack == null || row == pack.size()) {
                if (packs == null) {
                    int part = nextPart.getAndUpdate(taken -> Math.min(taken + 1, parts.size()));
                    if (part == parts.size()) {
                        return null;
                    }
                    packs = parts.get(part).open();
                    open.add(packs);
                }
                pack = packs.next();
                row = 0;
                if (pack == null) {
                    open.remove(packs);
                    packs.close();
                    packs = null;
                }
            }
            return pack;
        }
    }
}
