package dev.freshet.regulator;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.block.Block;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.Op;
import dev.freshet.records.log.ScratchFile;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Times;
import dev.freshet.regulator.internal.SpoolOutbox;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * Changes to any of a regulator's sources that reach the warehouse together or not at all. It may be of any size that
 * the spool holds. After a commit or a rollback it starts again, and keeps its buffers. It is for one thread at a time;
 * several may be open at once, and count in the order of their commits.
 */
public final class Transaction implements AutoCloseable {
    private final FlowRegulator regulator;
    private final SpoolOutbox spool;
    private final SpoolWriter spoolWriter;
    private final BatchEncoder encoder;
    private final RowBatch rows = new RowBatch();
    private final RowWriter row = new RowWriter(rows);
    private @Nullable Spill spill;
    private @Nullable String cursor;
    /** Set while a fragment is missing, so that the rest cannot be committed without it. */
    private boolean broken;

    Transaction(FlowRegulator regulator, SpoolOutbox spool, SpoolWriter spoolWriter, BatchEncoder encoder) {
        this.regulator = regulator;
        this.spool = spool;
        this.spoolWriter = spoolWriter;
        this.encoder = encoder;
    }

    /** As {@link Source#insert}. After a value that does not fit, the transaction goes on without that row. */
    public Transaction insert(Source source, @Nullable Object... values) {
        return write(source, Op.INSERT, values);
    }

    /** As {@link Source#update}. */
    public Transaction update(Source source, @Nullable Object... values) {
        return write(source, Op.UPDATE, values);
    }

    /** As {@link Source#delete}. */
    public Transaction delete(Source source, @Nullable Object... values) {
        return write(source, Op.DELETE, values);
    }

    /** Starts a row that is given value by value, with no object made. */
    public RowWriter row(Source source) {
        requireBetweenRows();
        if (source.regulator() != regulator) {
            throw usage("source " + Messages.quote(source.name()) + " was declared on another regulator");
        }
        if (rows.isFull()) {
            spill();
        }
        return row.start(source);
    }

    /** Says when the source made the changes that follow, to the microsecond. It holds until the transaction ends. */
    public Transaction sourceTime(Instant time) {
        try {
            row.sourceMicros(Times.micros(time.truncatedTo(ChronoUnit.MICROS)));
        } catch (BadValueException e) {
            throw new FreshetException(Fault.INPUT, "the source time " + e.reason());
        }
        return this;
    }

    /** Sets the source's own position after this transaction. {@link FlowRegulator#cursor} gives it back. */
    public Transaction cursor(String position) {
        cursor = Block.requireCursor(position);
        return this;
    }

    /**
     * Hands the changes over. They are on disk a moment later, or when {@link FlowRegulator#flush} returns. If this
     * throws, nothing was handed over, and the transaction is as it was.
     */
    public void commit() {
        requireBetweenRows();
        if (!rows.isEmpty() || spill != null || cursor != null) {
            spoolWriter.commit(spill == null ? null : spill.file(), rows, cursor);
        }
        startAgain();
    }

    public void rollback() {
        Spill dropped = spill;
        rows.clear();
        startAgain();
        if (dropped != null) {
            dropped.file().close();
        }
    }

    /** Rolls back what is not committed. */
    @Override
    public void close() {
        rollback();
    }

    Transaction write(Source source, Op op, @Nullable Object[] values) {
        boolean keyOnly = op == Op.DELETE && values.length > 0 && values.length == source.key().length;
        RowWriter writer = row(source);
        for (Object value : keyOnly ? aroundKey(source, values) : values) {
            writer.put(value);
        }
        writer.end(op);
        return this;
    }

    private static @Nullable Object[] aroundKey(Source source, @Nullable Object[] key) {
        @Nullable Object[] values = new Object[source.schema().size()];
        for (int i = 0; i < key.length; i++) {
            values[source.key()[i]] = key[i];
        }
        return values;
    }

    private void spill() {
        broken = true;
        if (spill == null) {
            spill = new Spill(spool.newScratchFile(), encoder.another());
        }
        spill.file().append(spill.encoder().encode(rows));
        if (spill.file().sizeInBytes() > spool.maxBytes()) {
            throw usage("a transaction is larger than the spool's " + spool.maxBytes()
                    + " bytes; raise maxSpoolBytes, or commit more often");
        }
        broken = false;
    }

    private void startAgain() {
        spill = null;
        cursor = null;
        broken = false;
        row.forget();
        row.sourceMicros(ChangesBuilder.UNKNOWN);
    }

    private void requireBetweenRows() {
        if (broken) {
            throw usage("a part of this transaction could not be kept; roll it back");
        } else if (row.isOpen()) {
            throw usage("a row is still open; end it with insert, update or delete, or roll back");
        }
    }

    private static FreshetException usage(String message) {
        return new FreshetException(Fault.USAGE, message);
    }

    private record Spill(ScratchFile file, BatchEncoder encoder) {}
}
