package dev.freshet.adsa.ingest;

import dev.freshet.adsa.log.BlockIntake;
import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import dev.freshet.records.block.Bookmark;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.wire.Frame;
import dev.freshet.records.wire.FrameReader;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The staging area's side of the protocol, for one connection. */
public final class SenderSession {
    static final int STANDING_CREDIT_BYTES = 32 << 10;

    /** Credit goes back in lumps, since a frame for each small block would cost as much as the block did. */
    static final int LEAST_RETURNED_BYTES = STANDING_CREDIT_BYTES / 8;

    private static final Frame STALLED_WITHOUT_REASON =
            new Frame.Stalled("the service cannot load for now; its log and \"freshet status\" say why");

    private static final Logger LOG = LoggerFactory.getLogger(SenderSession.class);

    private final IngestProtocol ingest;
    private final IngestProtocol.Wire wire;
    private final FrameReader frames = new FrameReader();
    private final BlockValidator validator;
    private List<Frame.Columns> toldColumns = List.of();
    private @Nullable Admitted admitted;
    private @Nullable ProgressExchange progress;
    private int credit;
    private int unreturnedCredit;
    /** The size of the block that was asked for and has not come yet, else 0. */
    private int askedBytes;

    private boolean granted;
    private boolean closed;

    SenderSession(IngestProtocol ingest, IngestProtocol.Wire wire) {
        this.ingest = ingest;
        this.wire = wire;
        this.validator = new BlockValidator(ingest.sources, ingest.codec);
    }

    public void received(ByteBuffer input) {
        try {
            while (!closed) {
                Frame frame = frames.read(input, askedBytes == 0 ? credit : granted ? askedBytes : 0);
                if (frame == null) {
                    return;
                }
                handle(frame);
            }
        } catch (FreshetException e) {
            send(Frame.Refusal.of(e));
        }
    }

    /** Ends the session, from either side, and gives back all that it holds. */
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        ingest.sessions.remove(this);
        wire.close();
        if (granted) {
            ingest.pool.repay(askedBytes);
        } else {
            ingest.pool.withdraw(this);
        }
        if (admitted != null && admitted.hello.sendsBlocks()) {
            ingest.log.detach(admitted);
        }
        if (progress != null) {
            progress.close();
        }
    }

    /**
     * Takes up the protocol's new plan, or else hangs up. The sender then connects again, and either learns the new columns
     * or is refused with the reason.
     */
    void replan() {
        Admitted peer = admitted;
        try {
            if (peer == null) {
                validator.replan(ingest.sources, source -> false);
                return;
            }
            peer.writable = ingest.security.admit(peer.hello.token(), peer.sender());
            validator.replan(ingest.sources, peer.writable);
        } catch (FreshetException refused) {
            close();
            return;
        }
        if (columnsFor(peer).equals(toldColumns)) {
            askForProgress(peer);
        } else {
            close();
        }
    }

    boolean isAdmitted() {
        return admitted != null;
    }

    void grant() {
        granted = true;
        send(new Frame.Grant());
    }

    void send(Frame frame) {
        if (closed || (admitted != null && frame.sinceVersion() > admitted.hello.version())) {
            return;
        }
        wire.send(frame);
        if (frame instanceof Frame.Refusal refusal) {
            // Strangers could flood the log, and the reason reaches them anyway.
            if (admitted != null) {
                LOG.warn("refused sender {}: {}", Messages.quote(admitted.sender()), refusal.reason());
            }
            close();
        }
    }

    private void handle(Frame frame) {
        Admitted sender = admitted != null && admitted.hello.sendsBlocks() ? admitted : null;
        if (admitted == null && frame instanceof Frame.Hello hello) {
            admit(hello);
        } else if (progress != null && frame instanceof Frame.Progress reports) {
            progress.received(reports);
        } else if (sender != null && frame instanceof Frame.Data data) {
            take(sender, data.block());
        } else if (sender != null && frame instanceof Frame.Ask ask && askedBytes == 0 && ask.bytes() > 0) {
            askedBytes = ask.bytes();
            ingest.pool.ask(this, askedBytes);
        } else if (!(frame instanceof Frame.Heartbeat)) {
            throw new DamagedBytesException("it sent " + frame.getClass().getSimpleName() + " out of turn");
        }
    }

    private void admit(Frame.Hello hello) {
        Admitted peer = new Admitted(hello, ingest.security.admit(hello.token(), hello.sender()));
        admitted = peer;
        askForProgress(peer);
        toldColumns = columnsFor(peer);
        toldColumns.forEach(this::send);
        if (hello.sendsBlocks()) {
            ingest.log.attach(peer);
            extendCredit(STANDING_CREDIT_BYTES);
        } else {
            send(new Frame.Welcome(Bookmark.START));
        }
    }

    /** Without a listener an earlier exchange stays, since the sender goes on reporting once it has been asked. */
    private void askForProgress(Admitted peer) {
        if (ingest.progress != null) {
            if (progress != null) {
                progress.close();
            }
            progress = new ProgressExchange(ingest.progress, peer.hello, peer.writable, this::send);
            progress.sendClock();
        }
    }

    private List<Frame.Columns> columnsFor(Admitted peer) {
        return ingest.sources.values().stream()
                .filter(source -> peer.hello.wantsColumns() && peer.writable.test(source.name()))
                .flatMap(source -> Frame.Columns.of(source).stream())
                .toList();
    }

    private void take(Admitted peer, byte[] block) {
        validator.check(block, peer.sender(), peer.writable);
        Runnable release = granted ? spendGrant() : spendCredit(block.length);
        granted = false;
        askedBytes = 0;
        ingest.log.offer(peer, block, release);
    }

    /** Returns what gives it back, from any thread. */
    private Runnable spendGrant() {
        int bytes = askedBytes;
        return () -> ingest.owner.execute(() -> ingest.pool.repay(bytes));
    }

    /** Likewise. The log releases a sender's blocks in order, so one of them can give back for those before it. */
    private Runnable spendCredit(int bytes) {
        credit -= bytes;
        unreturnedCredit += bytes;
        if (unreturnedCredit < LEAST_RETURNED_BYTES) {
            return () -> {};
        }
        int returned = unreturnedCredit;
        unreturnedCredit = 0;
        return () -> ingest.owner.execute(() -> extendCredit(returned));
    }

    private void extendCredit(int bytes) {
        credit += bytes;
        send(new Frame.Credit(bytes));
    }

    /** The session as the log's thread sees it. */
    private final class Admitted implements BlockIntake.Peer {
        private final Frame.Hello hello;
        private Predicate<String> writable;

        Admitted(Frame.Hello hello, Predicate<String> writable) {
            this.hello = hello;
            this.writable = writable;
        }

        @Override
        public String sender() {
            return hello.sender();
        }

        @Override
        public long run() {
            return hello.run();
        }

        @Override
        public void reply(Frame frame) {
            ingest.owner.execute(() -> send(mayHear(frame) ? frame : STALLED_WITHOUT_REASON));
        }

        /** A halt's reason can show the values of a row, which may be of any source. */
        private boolean mayHear(Frame frame) {
            return !(frame instanceof Frame.Stalled stalled)
                    || stalled.reason().isEmpty()
                    || ingest.sources.keySet().stream().allMatch(writable);
        }

        @Override
        public void hangUp() {
            ingest.owner.execute(SenderSession.this::close);
        }
    }
}
