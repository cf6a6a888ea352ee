package dev.freshet.engine.change.backfill;

import dev.freshet.engine.sort.RecordCursor;
import dev.freshet.engine.sort.Scratch;
import dev.freshet.engine.sort.SpillingList;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.PackCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/** Rows that are set aside, to be read once for each step or table that needs them. */
public final class RowSpool {
    private final Schema schema;
    private final SpillingList packs;

    public RowSpool(Schema schema, Scratch scratch) {
        this.schema = schema;
        this.packs = new SpillingList(scratch);
    }

    public void add(RowPack rows) {
        requireNotInterrupted();
        if (!rows.isEmpty()) {
            ByteWriter record = new ByteWriter();
            PackCodec.write(rows, record);
            packs.add(record, 0);
        }
    }

    public void forEach(Consumer<RowPack> action) {
        for (RecordCursor cursor = packs.read(); cursor.next(); ) {
            requireNotInterrupted();
            // A pack may share the bytes that it is read from, and the cursor reuses its own.
            ByteReader record = cursor.value();
            action.accept(PackCodec.read(
                    schema,
                    new ByteReader(Arrays.copyOfRange(
                            record.array(), record.position(), record.position() + record.remaining()))));
        }
    }

    private static void requireNotInterrupted() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("interrupted while filling tables");
        }
    }
}
