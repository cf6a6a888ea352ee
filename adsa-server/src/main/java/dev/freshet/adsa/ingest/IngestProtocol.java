package dev.freshet.adsa.ingest;

import dev.freshet.adsa.log.BlockIntake;
import dev.freshet.records.Heap;
import dev.freshet.records.block.Block;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.wire.Frame;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * What all senders' sessions share, with no socket and no thread. Blocks in memory are bounded by the pool, plus each
 * session's standing credit.
 */
public final class IngestProtocol {
    private static final int POOL_BYTES = Heap.fit(2 * Block.MAX_BYTES);

    final BlockIntake log;
    final IngestSecurity security;
    final Executor owner;
    final @Nullable ProgressListener progress;
    final List<SourceSpec> sources;
    final BlockValidator check;
    final CreditPool pool = new CreditPool(POOL_BYTES);

    /** The way back to one sender. */
    public interface Wire {
        void send(Frame frame);

        /** Ends the connection, after what was sent. */
        void close();
    }

    /** All calls to this and its sessions come from one thread, on which {@code owner} runs the log's answers. */
    public IngestProtocol(BlockIntake log, List<SourceSpec> sources, IngestSecurity security, Executor owner) {
        this(log, null, sources, security, owner);
    }

    /** With a listener, it also asks senders for their progress. */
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
        this.sources = sources;
        this.check = new BlockValidator(sources);
    }

    public SenderSession accept(Wire wire) {
        return new SenderSession(this, wire);
    }
}
