package dev.freshet.adsa.ingest;

import dev.freshet.adsa.log.BlockIntake;
import dev.freshet.records.Heap;
import dev.freshet.records.block.Block;
import dev.freshet.records.block.ChangesCodec;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.wire.Frame;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * What all senders' sessions share, with no socket and no thread. Blocks in memory are bounded by the pool, plus each
 * session's standing credit.
 */
public final class IngestProtocol {
    private static final int POOL_BYTES = Heap.fit(2 * Block.MAX_BYTES);

    final BlockIntake log;
    final Executor owner;
    final ChangesCodec codec = new ChangesCodec();
    final CreditPool pool = new CreditPool(POOL_BYTES);
    final Set<SenderSession> sessions = new HashSet<>();
    IngestSecurity security;

    @Nullable
    ProgressListener progress;

    Map<String, SourceSpec> sources;

    /** The way back to one sender. */
    public interface Wire {
        void send(Frame frame);

        /** Ends the connection, after what was sent. */
        void close();
    }

    /**
     * All calls to this and its sessions come from one thread, on which {@code owner} runs the log's answers. With a
     * listener, it also asks senders for their progress.
     */
    public IngestProtocol(
            BlockIntake log,
            @Nullable ProgressListener progress,
            List<SourceSpec> sources,
            IngestSecurity security,
            Executor owner) {
        this.log = log;
        this.progress = progress;
        this.security = security;
        this.owner = owner;
        this.sources = byName(sources);
    }

    public SenderSession accept(Wire wire) {
        SenderSession session = new SenderSession(this, wire);
        sessions.add(session);
        return session;
    }

    /**
     * Goes on under another plan. A session stays unless its token, or a block that it has offered, would be refused now.
     * Call it while the log holds blocks back, so that those of a closed session are dropped before they are staged.
     */
    void replan(List<SourceSpec> newSources, IngestSecurity newSecurity, @Nullable ProgressListener newProgress) {
        sources = byName(newSources);
        security = newSecurity;
        progress = newProgress;
        List.copyOf(sessions).forEach(SenderSession::replan);
    }

    private static Map<String, SourceSpec> byName(List<SourceSpec> sources) {
        Map<String, SourceSpec> named = new LinkedHashMap<>();
        sources.forEach(source -> named.put(source.name(), source));
        return named;
    }
}
