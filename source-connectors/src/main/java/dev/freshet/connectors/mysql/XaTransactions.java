package dev.freshet.connectors.mysql;

import dev.freshet.connectors.mysql.LoggedStatement.Control;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * An XA transaction's rows are logged when it is prepared, and its outcome at any time later. This gives its events back
 * when it commits: from memory, or else from the binlog, where they may lie before the cursor or the first copy.
 */
final class XaTransactions {
    private static final int KEPT_BYTES = 16 << 20;
    private static final int ENTRY_BYTES = 400;
    private static final long FIRST_OFFSET = 4;

    /** Takes the events of a transaction that has committed. */
    interface Sink {
        void take(BinlogEvent event) throws InterruptedException;
    }

    private static final class Prepared {
        final BinlogPosition start;
        final List<BinlogEvent> events = new ArrayList<>();
        String xid = "";
        long bytes = ENTRY_BYTES;

        Prepared(BinlogPosition start) {
            this.start = start;
        }
    }

    private final Server server;
    private final QueryEvents queries;
    private final Map<String, Prepared> prepared = new HashMap<>();
    private long keptBytes;
    private @Nullable Prepared open;

    XaTransactions(Server server, QueryEvents queries) {
        this.server = server;
        this.queries = queries;
    }

    /** Whether the reader is between the start of an XA transaction and its prepare. */
    boolean isOpen() {
        return open != null;
    }

    void start(BinlogPosition at) {
        open = new Prepared(at);
    }

    void add(BinlogEvent event) {
        if (open != null) {
            open.bytes += event.end();
            if (open.bytes <= KEPT_BYTES) {
                open.events.add(event);
            }
        }
    }

    void name(String xid) {
        if (open != null) {
            open.xid = xid;
        }
    }

    /** One for which there is no room is looked for in the binlog when it commits. */
    void prepare() {
        if (open != null && keptBytes + open.bytes <= KEPT_BYTES) {
            remove(open.xid);
            prepared.put(open.xid, open);
            keptBytes += open.bytes;
        }
        open = null;
    }

    void rollBack(String xid) {
        remove(xid);
        open = null;
    }

    /** Commits the open transaction, if there is one, in one phase. */
    void commitOpen(Sink sink) throws InterruptedException {
        Prepared whole = open;
        open = null;
        if (whole != null) {
            replay(whole, sink);
        }
    }

    /** Returns false if the binlog that held its rows is gone. */
    boolean commit(String xid, BinlogPosition at, Sink sink) throws InterruptedException {
        Prepared kept = remove(xid);
        if (kept != null) {
            replay(kept, sink);
            return true;
        }
        Optional<BinlogPosition> start = search(xid, at);
        if (start.isPresent()) {
            readAgain(start.get(), sink);
        }
        return start.isPresent();
    }

    private @Nullable Prepared remove(String xid) {
        Prepared removed = prepared.remove(xid);
        keptBytes -= removed == null ? 0 : removed.bytes;
        return removed;
    }

    private void replay(Prepared transaction, Sink sink) throws InterruptedException {
        if (transaction.bytes > KEPT_BYTES) {
            readAgain(transaction.start, sink);
            return;
        }
        for (BinlogEvent event : transaction.events) {
            sink.take(event);
        }
    }

    private void readAgain(BinlogPosition start, Sink sink) throws InterruptedException {
        BinlogScan.run(server.address(), start, server.head(), (event, before) -> {
            if (xidEndedBy(event).isPresent()) {
                return false;
            } else if (event.isContent()) {
                sink.take(event);
            }
            return true;
        });
    }

    /** Where the last transaction with this id before a position begins. The newest file is searched first. */
    private Optional<BinlogPosition> search(String xid, BinlogPosition before) throws InterruptedException {
        List<BinlogPosition> fileEnds = server.binlogFiles();
        AtomicReference<@Nullable BinlogPosition> found = new AtomicReference<>();
        for (int file = fileEnds.size() - 1; file >= 0 && found.get() == null; file--) {
            BinlogPosition end = fileEnds.get(file);
            BinlogPosition first = new BinlogPosition(end.file(), FIRST_OFFSET);
            AtomicReference<BinlogPosition> begun = new AtomicReference<>(first);
            BinlogScan.run(server.address(), first, end.compareTo(before) < 0 ? end : before, (event, at) -> {
                if (event.beginsTransaction()) {
                    begun.set(at);
                } else if (xidEndedBy(event).filter(xid::equals).isPresent()) {
                    found.set(begun.get());
                }
                return true;
            });
        }
        return Optional.ofNullable(found.get());
    }

    private Optional<String> xidEndedBy(BinlogEvent event) {
        return event.type() == BinlogEvent.QUERY
                ? Optional.of(queries.read(event))
                        .filter(statement -> statement.control() == Control.XA_END)
                        .map(LoggedStatement::xid)
                : Optional.empty();
    }
}
