package dev.freshet.connectors.mysql.binlog;

import dev.freshet.connectors.mysql.server.BinlogPosition;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Holds a transaction's events back until it commits, and leaves out the rows that it takes back. A server logs such rows
 * when the transaction has also done something that cannot be undone, such as making a temporary table.
 *
 * <p>A large transaction is passed on while it is read. If rows that were passed on are taken back, the run starts over
 * from its cursor, and knows then to leave them out.
 */
public final class OpenTransaction {
    private static final int HELD_BYTES = 1 << 20;
    private static final int MOST_SAVEPOINTS = 100_000;

    /** Takes the events that count. */
    public interface Sink {
        void apply(BinlogEvent event) throws InterruptedException;

        /** Whether any of them has changed a followed table. */
        boolean hasChangedRows();
    }

    /** The events of the transaction at a position that come after so many, and up to so many. */
    public record RolledBack(BinlogPosition transaction, long after, long through) {}

    /** Ends a run whose unfinished transaction must not be committed as it was sent. */
    public static final class Rewind extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private record Held(long number, BinlogEvent event) {}

    private final Sink sink;
    private final List<RolledBack> rolledBack;
    private final List<Held> held = new ArrayList<>();
    private final Map<String, Long> savepoints = new LinkedHashMap<>();
    private long heldBytes;
    private long count;
    private long lastRowsPassedOn;

    /** The list is added to before a {@link Rewind}, and must be given to the next run. */
    public OpenTransaction(Sink sink, List<RolledBack> rolledBack) {
        this.sink = sink;
        this.rolledBack = rolledBack;
    }

    /** The position is where the transaction begins. */
    public void add(BinlogEvent event, BinlogPosition at) throws InterruptedException {
        count++;
        if (event.hasRows() && !rolledBack.isEmpty() && rolledBack.stream().anyMatch(range -> covers(range, at))) {
            return;
        }
        held.add(new Held(count, event));
        heldBytes += event.end();
        if (heldBytes > HELD_BYTES) {
            passOn();
        }
    }

    public void savepoint(String name) {
        String key = name.toLowerCase(Locale.ROOT);
        savepoints.remove(key);
        savepoints.put(key, count);
        if (savepoints.size() > MOST_SAVEPOINTS) {
            savepoints.remove(savepoints.keySet().iterator().next());
        }
    }

    /** Returns false if the savepoint is not known. */
    public boolean rollBackTo(String savepoint, BinlogPosition at) {
        Long kept = savepoints.get(savepoint.toLowerCase(Locale.ROOT));
        if (kept != null) {
            rollBackAfter(kept, at);
        }
        return kept != null;
    }

    /** Its statements still count: they are in the binlog because something of them could not be undone. */
    public void rollBack(BinlogPosition at) {
        rollBackAfter(0, at);
    }

    public void end() throws InterruptedException {
        passOn();
        savepoints.clear();
        count = 0;
        lastRowsPassedOn = 0;
    }

    private void rollBackAfter(long kept, BinlogPosition at) {
        if (lastRowsPassedOn > kept && sink.hasChangedRows()) {
            rolledBack.add(new RolledBack(at, kept, count));
            throw new Rewind();
        }
        held.removeIf(entry -> entry.number() > kept && entry.event().hasRows());
    }

    private boolean covers(RolledBack range, BinlogPosition at) {
        return range.transaction().equals(at) && count > range.after() && count <= range.through();
    }

    private void passOn() throws InterruptedException {
        for (Held entry : held) {
            sink.apply(entry.event());
            lastRowsPassedOn = entry.event().hasRows() ? entry.number() : lastRowsPassedOn;
        }
        held.clear();
        heldBytes = 0;
    }
}
