package dev.freshet.adsa.log;

import dev.freshet.adsa.log.BlockIntake.Peer;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.Bookmark;
import dev.freshet.records.log.ScratchFile;
import dev.freshet.records.wire.Frame;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the log knows of one sender, and what it has told the sender's connection. */
final class SenderState {
    private static final int REMEMBERED_REJECTS = 256;

    /** The newest blocks with rejects, told again to each connection, since the last may have missed them. */
    private final Deque<Frame.Loaded> rejects = new ArrayDeque<>(0);

    private final ArrivalTimes unloaded = new ArrivalTimes();

    private final Supplier<ScratchFile> newFile;
    private Bookmark staged;
    /** Ahead of {@link #staged} by the fragments that are held aside. */
    private Bookmark received;

    private @Nullable ScratchFile fragments;
    private long loaded;
    private @Nullable Peer peer;
    private boolean welcomed;
    private long toldStaged;
    private long toldLoaded;
    private String toldStall = "";

    /** A sender whose blocks so far are trimmed, and so are loaded. */
    SenderState(Bookmark trimmed, Supplier<ScratchFile> newFile) {
        this.newFile = newFile;
        this.staged = trimmed;
        this.received = trimmed;
        this.loaded = trimmed.sequence();
    }

    Bookmark staged() {
        return staged;
    }

    Bookmark received() {
        return received;
    }

    LogStatus.SenderStatus status(String name, long nowMicros) {
        return new LogStatus.SenderStatus(
                name, peer != null, staged.sequence(), loaded, lag(nowMicros), unloaded.sinceNewest(nowMicros));
    }

    Duration lag(long nowMicros) {
        return unloaded.longestWait(nowMicros);
    }

    boolean isBlank() {
        return peer == null && staged.sequence() == 0;
    }

    boolean isServedBy(Peer candidate) {
        return candidate.equals(peer);
    }

    /** The newest connection wins: the older one may be dead without anyone knowing yet. */
    void attach(Peer newPeer) {
        if (peer != null && peer.run() == newPeer.run()) {
            peer.hangUp();
        } else {
            refuse(Fault.USAGE, "another process has connected under this name; run one of them, or name them apart");
        }
        detach();
        peer = newPeer;
    }

    void refuse(Fault fault, String reason) {
        if (peer != null) {
            peer.reply(new Frame.Refusal(fault, reason));
        }
        detach();
    }

    void detach() {
        peer = null;
        welcomed = false;
        toldStall = "";
        received = staged;
        drainFragments(null);
    }

    long heldBytes() {
        return fragments == null ? 0 : fragments.sizeInBytes();
    }

    /** Refuses the sender if the block would take its unfinished transaction past the limit, and returns whether it did. */
    boolean refuseIfOver(long maxBytes, byte[] block) {
        boolean over = heldBytes() > 0 && heldBytes() + block.length > maxBytes;
        if (over) {
            refuse(Fault.ENVIRONMENT, "a transaction is larger than log.max_size, " + maxBytes + " bytes; raise that");
        }
        return over;
    }

    void hold(byte[] fragment, Bookmark bookmark) {
        if (fragments == null) {
            fragments = newFile.get();
        }
        fragments.append(fragment);
        received = bookmark;
    }

    /** Hands the held fragments on, or with no taker drops them. */
    void drainFragments(@Nullable Consumer<byte[]> taker) {
        try (ScratchFile held = fragments) {
            fragments = null;
            if (held != null && taker != null) {
                held.forEach(taker);
            }
        }
    }

    void appended(Bookmark bookmark, long micros) {
        unloaded.add(bookmark.sequence(), micros);
        staged = bookmark;
        received = bookmark;
    }

    void loaded(long sequence, long rejected) {
        loaded = sequence;
        unloaded.doneThrough(sequence);
        if (rejected > 0) {
            if (rejects.size() == REMEMBERED_REJECTS) {
                rejects.removeFirst();
            }
            rejects.addLast(new Frame.Loaded(sequence, rejected));
            tellLoaded(rejects.getLast());
        }
    }

    /** Tells the peer what is new. Call it only when all that was appended is synced. */
    void answer() {
        if (peer == null) {
            return;
        }
        if (!welcomed) {
            peer.reply(new Frame.Welcome(staged));
            welcomed = true;
            toldLoaded = 0;
            rejects.forEach(this::tellLoaded);
        } else if (staged.sequence() > toldStaged) {
            peer.reply(new Frame.Staged(staged.sequence()));
        }
        toldStaged = staged.sequence();
        tellLoaded(new Frame.Loaded(loaded, 0));
    }

    /** Tells the peer why rows are not being loaded, or that they are again, if that is news to it. */
    void tellStall(String reason) {
        if (peer != null && welcomed && !reason.equals(toldStall)) {
            toldStall = reason;
            peer.reply(new Frame.Stalled(reason));
        }
    }

    private void tellLoaded(Frame.Loaded news) {
        if (peer != null && welcomed && news.sequence() > toldLoaded) {
            toldLoaded = news.sequence();
            peer.reply(news);
        }
    }
}
