package dev.freshet.regulator.internal;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.block.BlockCodec;
import dev.freshet.records.block.Bookmark;
import dev.freshet.records.wire.Frame;
import dev.freshet.records.wire.SourceProgress;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The sender's side of the protocol, with no socket and no thread. On each connection it learns where the log stands,
 * and sends on from there as its credit allows. A {@link FreshetException} from it is final.
 */
public final class BlockShipper {
    private final Frame.Hello hello;
    private final BlockOutbox outbox;
    private @Nullable Consumer<Frame> connection;
    private boolean welcomed;
    private long credit;
    private long sent;
    /** The block after {@link #sent}, while it waits for its grant. */
    private byte @Nullable [] asked;
    /** Where the log stood at the first welcome: later blocks are the ones that this run sent. */
    private long start = -1;

    private long staged;
    private long loaded;
    private long rejectedRows;
    private String stall = "";

    public BlockShipper(Frame.Hello hello, BlockOutbox outbox) {
        this.hello = hello;
        this.outbox = outbox;
    }

    public boolean isWelcomed() {
        return welcomed;
    }

    /** Whether it has ever been welcomed, and so knows that the outbox fits the log. */
    public boolean hasStarted() {
        return start >= 0;
    }

    public long staged() {
        return staged;
    }

    public long loaded() {
        return loaded;
    }

    public long rejectedRows() {
        return rejectedRows;
    }

    /** Why the staging area says that it cannot load; empty if it has not said so on this connection. */
    public String stall() {
        return stall;
    }

    public void connected(Consumer<Frame> newConnection) {
        disconnected();
        connection = newConnection;
        newConnection.accept(hello);
    }

    public void disconnected() {
        connection = null;
        welcomed = false;
        credit = 0;
        asked = null;
        stall = "";
    }

    public void received(Frame frame) {
        if (frame instanceof Frame.Refusal refusal) {
            throw new FreshetException(refusal.fault(), "the staging area refused " + name() + ": " + refusal.reason());
        } else if (frame instanceof Frame.Welcome welcome && !welcomed) {
            resumeAfter(welcome.staged());
        } else if (frame instanceof Frame.Credit more) {
            credit += more.bytes();
        } else if (frame instanceof Frame.Grant && asked != null) {
            send(asked);
            asked = null;
        } else if (frame instanceof Frame.Staged news && welcomed && news.sequence() <= sent) {
            noteStaged(news.sequence());
        } else if (frame instanceof Frame.Loaded news && welcomed && news.sequence() <= staged) {
            noteLoaded(news);
        } else if (frame instanceof Frame.Stalled stalled) {
            stall = stalled.reason();
        } else if (!(frame instanceof Frame.Heartbeat)) {
            throw new FreshetException(
                    Fault.INTEGRITY,
                    "the staging area sent " + frame.getClass().getSimpleName() + " out of turn; check the address");
        }
        ship();
    }

    /** Sends what it can. Call it when the outbox has grown. */
    public void ship() {
        while (connection != null
                && welcomed
                && asked == null
                && sent < outbox.last().sequence()) {
            byte[] block = outbox.read(sent + 1);
            if (block.length <= credit) {
                credit -= block.length;
                send(block);
            } else {
                asked = block;
                connection.accept(new Frame.Ask(block.length));
            }
        }
    }

    /** Sends the reports, whose moments are by the staging area's clock, unless it is away. */
    void report(List<SourceProgress> sources) {
        for (int from = 0;
                connection != null && welcomed && from < sources.size();
                from += Frame.Progress.MAX_SOURCES) {
            connection.accept(new Frame.Progress(
                    sources.subList(from, Math.min(sources.size(), from + Frame.Progress.MAX_SOURCES))));
        }
    }

    private void send(byte[] block) {
        if (connection != null) {
            sent++;
            connection.accept(new Frame.Data(block));
        }
    }

    private void resumeAfter(Bookmark log) {
        outbox.meet(log);
        requireFit(log);
        welcomed = true;
        sent = log.sequence();
        start = hasStarted() ? start : sent;
        loaded = Math.min(loaded, sent);
        noteStaged(sent);
    }

    private void requireFit(Bookmark log) {
        Bookmark own = outbox.last();
        if (log.sequence() < outbox.first() - 1) {
            throw misfit(log, "it had confirmed " + (outbox.first() - 1) + ", so its log was wiped or restored");
        } else if (log.sequence() > own.sequence()) {
            throw misfit(log, "only " + own.sequence() + " were made here, so the spool was wiped, restored or cloned");
        }
        boolean sameHistory = log.sequence() == own.sequence()
                ? log.hash() == own.hash()
                : BlockCodec.follows(log, outbox.read(log.sequence() + 1));
        if (!sameHistory) {
            throw misfit(log, "they are not the ones made here, so the spool was wiped, restored or cloned");
        }
    }

    private FreshetException misfit(Bookmark log, String finding) {
        String cursor = log.cursor().isEmpty() ? "" : " up to cursor " + Messages.quote(log.cursor());
        return new FreshetException(
                Fault.INTEGRITY,
                "the staging area has " + log.sequence() + " blocks of " + name() + cursor + ", but " + finding + "; "
                        + outbox.remedy());
    }

    private void noteStaged(long sequence) {
        staged = sequence;
        outbox.staged(sequence);
    }

    private void noteLoaded(Frame.Loaded news) {
        // News is repeated after a reconnect.
        if (news.sequence() > loaded) {
            loaded = news.sequence();
            rejectedRows += loaded > start ? news.rejected() : 0;
        }
    }

    private String name() {
        return "sender " + Messages.quote(hello.sender());
    }
}
