package dev.freshet.adsa.log;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.Block;
import dev.freshet.records.block.BlockCodec;
import dev.freshet.records.block.BlockJournal;
import dev.freshet.records.block.Bookmark;
import dev.freshet.records.block.ChangesCodec;
import dev.freshet.records.block.ProgressBlocks;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.log.Disk;
import dev.freshet.records.wire.Frame;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Takes senders' blocks as a {@link StagingLog} does, but keeps them in a {@link BlockJournal}. It cannot know what becomes of
 * them there, so it tells senders that a block is loaded as soon as it is staged.
 */
public final class GatewayRelay implements AutoCloseable {
    private final BlockJournal journal;
    private final LogLimits settings;
    private final Function<Block, Optional<String>> objections;
    private final SenderTable senders;
    private final IntakeThread thread;
    private final ChangesCodec codec = new ChangesCodec();
    private final Map<String, Bookmark> moved = new HashMap<>();
    private final AtomicBoolean progressWaits = new AtomicBoolean();
    private boolean progressAppended;

    private GatewayRelay(
            BlockJournal journal, Disk disk, LogLimits settings, Function<Block, Optional<String>> objections) {
        this.journal = journal;
        this.settings = settings;
        this.objections = objections;
        this.senders = new SenderTable(disk);
        this.thread = new IntakeThread("gateway", new JournalIntake(), this::commit, senders::detachAll);
        journal.senders().forEach(senders::restore);
    }

    /**
     * Starts to take blocks.
     *
     * @param disk where the fragments of a large transaction wait for its end
     * @param objections says why a block must not pass, if it must not
     */
    public static GatewayRelay start(
            BlockJournal journal, Disk disk, LogLimits settings, Function<Block, Optional<String>> objections) {
        GatewayRelay relay = new GatewayRelay(journal, disk, settings, objections);
        relay.thread.start();
        return relay;
    }

    public BlockIntake intake() {
        return thread;
    }

    /** Calls back once if the journal fails. Senders keep what was not staged by then. */
    public void onFailure(Consumer<FreshetException> listener) {
        thread.onFailure(listener);
    }

    /** Records how far the sources are, after all that was offered so far. It is left out while the last still waits. */
    public void recordProgress(Map<String, Long> throughMicros) {
        if (!progressWaits.getAndSet(true)) {
            thread.submit(() -> {
                progressWaits.set(false);
                for (byte[] block : ProgressBlocks.write(throughMicros)) {
                    journal.append(block);
                    progressAppended = true;
                }
            });
        }
    }

    /** Finishes what was offered so far. */
    @Override
    public void close() {
        thread.close();
    }

    /** Returns false, since no block ever waits for room here. */
    private boolean commit() {
        if (!moved.isEmpty() || progressAppended) {
            journal.commit(moved);
            moved.clear();
            progressAppended = false;
        }
        senders.answerEach(sender -> {
            sender.loaded(sender.staged().sequence(), 0);
            sender.answer();
        });
        return false;
    }

    private final class JournalIntake implements BlockIntake {
        @Override
        public void attach(Peer peer) {
            if (peer.sender().equals(ProgressBlocks.SENDER)) {
                peer.reply(new Frame.Refusal(Fault.USAGE, "that name is the gateway's own; choose another"));
            } else {
                senders.attach(peer);
            }
        }

        @Override
        public void offer(Peer peer, byte[] bytes, Runnable released) {
            SenderState sender = senders.get(peer.sender());
            Block block = BlockCodec.read(new ByteReader(bytes), codec);
            if (DuplicateBlockFilter.passes(sender, peer, block.header(), bytes)
                    && !sender.refuseIfOver(settings.maxBytes(), bytes)) {
                objections
                        .apply(block)
                        .ifPresentOrElse(
                                reason -> sender.refuse(Fault.USAGE, reason),
                                () -> store(sender, block.header(), bytes));
            }
            released.run();
        }

        @Override
        public void detach(Peer peer) {
            senders.detach(peer);
        }

        private void store(SenderState sender, Block.Header header, byte[] block) {
            if (header.endsTransaction()) {
                sender.drainFragments(journal::append);
                journal.append(block);
                sender.appended(header.bookmark(), 0);
                moved.put(header.sender(), header.bookmark());
                senders.markUnanswered(sender);
            } else {
                sender.hold(block, header.bookmark());
            }
        }
    }
}
