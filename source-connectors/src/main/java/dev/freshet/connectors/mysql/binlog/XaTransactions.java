package dev.freshet.connectors.mysql.binlog;

import dev.freshet.connectors.mysql.schema.LoggedStatement;
import dev.freshet.connectors.mysql.schema.LoggedStatement.Control;
import dev.freshet.connectors.mysql.server.BinlogPosition;
import dev.freshet.connectors.mysql.server.SourceServer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An XA transaction's rows are logged when it is prepared, and its outcome at any time later. This gives its events back
 * when it commits: from memory, or else from the binlog, where they may lie before the cursor or the first copy.
 */
public final class XaTransactions {
    private static final int KEPT_BYTES = 16 << 20;
    private static final int ENTRY_BYTES = 400;
    private static final long FIRST_OFFSET = 4;

    /** Takes the events of a transaction that has committed. */
    public interface Sink {
        void take(BinlogEvent event) throws InterruptedException;
    }

    private static final class Prepared {
        final BinlogPosition start;
        String xid = "";
        long bytes = ENTRY_BYTES;

        /** Null if they have to be read from the binlog. */
        @Nullable
        List<BinlogEvent> events;

        Prepared(BinlogPosition start, @Nullable List<BinlogEvent> events) {
            this.start = start;
            this.events = events;
        }
    }

    /** Collects where the transactions begin that one file leaves prepared. */
    private final class Search implements BinlogScan.Visitor {
        final Map<String, Prepared> found = new HashMap<>();
        private @Nullable Prepared last;

        @Override
        public boolean visit(BinlogEvent event, BinlogPosition before) {
            if (event.beginsTransaction()) {
                last = new Prepared(before, null);
            } else if (last != null && event.type() == BinlogEvent.XA_PREPARE && !event.commitsInOnePhase()) {
                found.put(last.xid, last);
            } else if (last != null && event.type() == BinlogEvent.QUERY) {
                LoggedStatement statement = queries.read(event);
                switch (statement.control()) {
                    case XA_END -> last.xid = statement.xid();
                    case XA_COMMIT, XA_ROLLBACK -> found.remove(statement.xid());
                    default -> {}
                }
            }
            return true;
        }
    }

    private final SourceServer server;
    private final QueryEvents queries;
    private final Map<String, Prepared> prepared = new HashMap<>();
    private long keptBytes;
    private @Nullable Prepared open;

    public XaTransactions(SourceServer server, QueryEvents queries) {
        this.server = server;
        this.queries = queries;
    }

    /** Whether the reader is between the start of an XA transaction and its prepare. */
    public boolean isOpen() {
        return open != null;
    }

    public void start(BinlogPosition at) {
        open = new Prepared(at, new ArrayList<>());
    }

    public void add(BinlogEvent event) {
        if (open != null && open.events != null) {
            open.events.add(event);
            open.bytes += event.end();
            if (open.bytes > KEPT_BYTES) {
                open.events = null;
                open.bytes = ENTRY_BYTES;
            }
        }
    }

    public void name(String xid) {
        if (open != null) {
            open.xid = xid;
        }
    }

    public void prepare() {
        if (open != null) {
            remove(open.xid);
            keep(open);
        }
        open = null;
    }

    public void rollBack(String xid) {
        remove(xid);
        open = null;
    }

    /** Commits the open transaction, if there is one, in one phase. */
    public void commitOpen(Sink sink) throws InterruptedException {
        Prepared whole = open;
        open = null;
        if (whole != null) {
            replay(whole, sink);
        }
    }

    /** Returns false if the binlog that held its rows is gone. */
    public boolean commit(String xid, BinlogPosition at, Sink sink) throws InterruptedException {
        Prepared kept = remove(xid);
        Prepared transaction = kept == null ? search(xid, at) : kept;
        if (transaction != null) {
            replay(transaction, sink);
        }
        return transaction != null;
    }

    /** One for which there is no room is searched for when it commits. */
    private void keep(Prepared transaction) {
        if (keptBytes + transaction.bytes <= KEPT_BYTES && prepared.putIfAbsent(transaction.xid, transaction) == null) {
            keptBytes += transaction.bytes;
        }
    }

    private @Nullable Prepared remove(String xid) {
        Prepared removed = prepared.remove(xid);
        keptBytes -= removed == null ? 0 : removed.bytes;
        return removed;
    }

    private void replay(Prepared transaction, Sink sink) throws InterruptedException {
        if (transaction.events == null) {
            readAgain(transaction.start, sink);
            return;
        }
        for (BinlogEvent event : transaction.events) {
            sink.take(event);
        }
    }

    private void readAgain(BinlogPosition start, Sink sink) throws InterruptedException {
        BinlogScan.run(server.address(), start, server.head(), (event, before) -> {
            if (event.type() == BinlogEvent.QUERY && queries.read(event).control() == Control.XA_END) {
                return false;
            } else if (event.isContent()) {
                sink.take(event);
            }
            return true;
        });
    }

    /** The last transaction with this id that was prepared before a position. The newest file is searched first. */
    private @Nullable Prepared search(String xid, BinlogPosition before) throws InterruptedException {
        List<BinlogPosition> fileEnds = server.binlogFiles();
        for (int file = fileEnds.size() - 1; file >= 0; file--) {
            BinlogPosition end = fileEnds.get(file);
            Search search = new Search();
            BinlogScan.run(
                    server.address(),
                    new BinlogPosition(end.file(), FIRST_OFFSET),
                    end.compareTo(before) < 0 ? end : before,
                    search);
            Prepared wanted = search.found.remove(xid);
            if (end.file().equals(before.file())) {
                // These are still prepared, and their commits will need no search of their own.
                search.found.values().forEach(this::keep);
            }
            if (wanted != null) {
                return wanted;
            }
        }
        return null;
    }
}
