package dev.freshet.adsa.log;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.Block;
import dev.freshet.records.block.BlockCodec;
import dev.freshet.records.block.Bookmark;
import dev.freshet.records.block.ChangesCodec;
import dev.freshet.records.block.Journal;
import dev.freshet.records.block.ProgressBlocks;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.log.Disk;
import dev.freshet.records.log.ScratchFile;
import dev.freshet.records.wire.Frame;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Takes senders' blocks as a {@link StagingLog} does, but keeps them in a {@link Journal}. What comes of them there it
 * cannot know, so it tells senders that a block is loaded as soon as it is staged.
 */
public final class Relay implements Intake, AutoCloseable {
    private final Journal journal;
    private final Disk disk;
    private final LogSettings settings;
    private final Function<Block, Optional<String>> objections;
    private final ChangesCodec codec = new ChangesCodec();
    private final Map<String, Sender> senders = new HashMap<>();
    private final Map<String, Bookmark> moved = new HashMap<>();
    private final Set<Sender> unanswered = new LinkedHashSet<>();
    /** Bounded by the senders' credit. */
    private final BlockingQueue<Runnable> commands = new LinkedBlockingQueue<>();

    private final CompletableFuture<Optional<FreshetException>> ended = new CompletableFuture<>();
    private final AtomicBoolean progressWaits = new AtomicBoolean();
    private boolean progressAppended;
    private boolean stopping;
    private long scratchFiles;

    /**
     * Starts a thread of its own.
     *
     * @param disk where the fragments of a large transaction wait for its end
     * @param objections says why a block must not pass, if it must not
     */
    public Relay(Journal journal, Disk disk, LogSettings settings, Function<Block, Optional<String>> objections) {
        this.journal = journal;
        this.disk = disk;
        this.settings = settings;
        this.objections = objections;
        journal.senders().forEach((name, bookmark) -> senders.put(name, new Sender(bookmark)));
        Thread thread = new Thread(this::run, "freshet-relay");
        thread.setDaemon(true);
        thread.start();
    }

    /** Calls back once if the journal fails. Senders keep what was not staged by then. */
    public void onFailure(Consumer<FreshetException> listener) {
        var unused = ended.thenAccept(failure -> failure.ifPresent(listener));
    }

    @Override
    public void attach(Peer peer) {
        if (peer.sender().equals(ProgressBlocks.SENDER)) {
            peer.reply(new Frame.Refusal(Fault.USAGE, "that name is the gateway's own; choose another"));
            return;
        }
        commands.add(() -> {
            sender(peer).attach(peer);
            unanswered.add(sender(peer));
        });
    }

    @Override
    public void offer(Peer peer, byte[] block, Runnable released) {
        commands.add(() -> {
            admit(sender(peer), peer, block);
            released.run();
        });
    }

    @Override
    public void detach(Peer peer) {
        commands.add(() -> {
            if (sender(peer).isServedBy(peer)) {
                sender(peer).detach();
            }
            if (sender(peer).isBlank()) {
                senders.remove(peer.sender());
            }
        });
    }

    /** Records how far the sources are, after all that was offered so far. It is left out while the last still waits. */
    public void recordProgress(Map<String, Long> throughMicros) {
        if (!progressWaits.getAndSet(true)) {
            commands.add(() -> {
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
        commands.add(() -> stopping = true);
        ended.join();
    }

    private void run() {
        try {
            while (!stopping) {
                step();
            }
            senders.values().forEach(Sender::detach);
            ended.complete(Optional.empty());
        } catch (FreshetException e) {
            ended.complete(Optional.of(e));
        } catch (InterruptedException | RuntimeException | Error e) {
            ended.complete(Optional.of(new FreshetException(Fault.ENVIRONMENT, "the gateway stopped: " + e, e)));
        }
    }

    /** All that gathers during one commit shares the next. */
    private void step() throws InterruptedException {
        List<Runnable> batch = new ArrayList<>(List.of(commands.take()));
        commands.drainTo(batch);
        batch.forEach(Runnable::run);
        if (!moved.isEmpty() || progressAppended) {
            journal.commit(moved);
            moved.clear();
            progressAppended = false;
        }
        for (Sender sender : unanswered) {
            sender.loaded(sender.staged().sequence(), 0);
            sender.answer();
        }
        unanswered.clear();
    }

    private void admit(Sender sender, Peer peer, byte[] bytes) {
        Block block = BlockCodec.read(new ByteReader(bytes), codec);
        Bookmark bookmark = block.header().bookmark();
        if (!sender.isServedBy(peer) || bookmark.sequence() <= sender.received().sequence()) {
            return;
        }
        Optional<String> objection = objections.apply(block);
        if (objection.isPresent()) {
            sender.refuse(Fault.USAGE, objection.get());
        } else if (!BlockCodec.follows(sender.received(), bytes)) {
            sender.refuse(
                    Fault.INTEGRITY,
                    "block " + bookmark.sequence() + " is damaged, or out of turn; start the sender again");
        } else if (sender.heldBytes() > 0 && sender.heldBytes() + bytes.length > settings.maxBytes()) {
            sender.refuse(Fault.ENVIRONMENT, "a transaction is larger than log.max_size; raise that");
        } else if (!block.header().endsTransaction()) {
            sender.hold(bytes, bookmark, () -> ScratchFile.besideLog(disk, ++scratchFiles));
        } else {
            sender.drainFragments(journal::append);
            journal.append(bytes);
            sender.appended(bookmark, 0);
            moved.put(peer.sender(), bookmark);
            unanswered.add(sender);
        }
    }

    private Sender sender(Peer peer) {
        return senders.computeIfAbsent(peer.sender(), unknown -> new Sender(Bookmark.START));
    }
}
