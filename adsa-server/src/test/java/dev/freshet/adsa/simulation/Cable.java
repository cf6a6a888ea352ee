package dev.freshet.adsa.simulation;

import dev.freshet.adsa.ingest.IngestProtocol;
import dev.freshet.adsa.ingest.SenderSession;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.wire.Frame;
import dev.freshet.records.wire.FrameCodec;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;

/** One connection: bytes on their way to the staging area, and frames on their way back. */
final class Cable implements IngestProtocol.Wire {
    private final ByteWriter sent = new ByteWriter();
    private final Deque<Frame> answers = new ArrayDeque<>();
    private final SenderSession session;
    private int delivered;
    private boolean closed;
    private boolean cut;
    private boolean abandoned;
    private Cable successor;

    Cable(IngestProtocol ingest) {
        this.session = ingest.accept(this);
    }

    @Override
    public void send(Frame frame) {
        answers.add(frame);
    }

    @Override
    public void close() {
        closed = true;
    }

    void write(Frame frame) {
        for (byte[] part : FrameCodec.write(frame)) {
            sent.write(part);
        }
    }

    /** Null if there is none yet. */
    Frame nextAnswer() {
        return answers.poll();
    }

    /** Whether the staging area has ended it. Its last answers may still be on their way. */
    boolean isClosed() {
        return closed;
    }

    /** Holds up all that is sent from now on. Neither end is told. */
    void cut() {
        cut = true;
    }

    boolean isCut() {
        return cut;
    }

    /** The sender has given it up, and the staging area does not know. */
    void abandon() {
        abandoned = true;
    }

    void replaceBy(Cable next) {
        successor = next;
    }

    /** Perhaps gives the staging area some of the bytes, or lets it notice that the sender has gone. */
    void deliver(Chance chance) {
        if (!cut && !abandoned) {
            pass(chance.oneIn(4) ? 1 << chance.below(16) : Integer.MAX_VALUE);
        } else if (abandoned && chance.oneIn(30)) {
            passLate(chance);
            session.close();
        }
    }

    /** Late bytes do the most harm when the log has welcomed the next connection, and this one is not yet hung up. */
    void afterLogStep(Chance chance) {
        if (successor != null && successor.delivered > 0) {
            passLate(chance);
        }
    }

    private void passLate(Chance chance) {
        if (!closed && delivered < sent.size() && chance.strikes(Fault.LATE_BLOCKS)) {
            pass(Integer.MAX_VALUE);
        }
    }

    private void pass(int mostBytes) {
        int count = Math.min(sent.size() - delivered, mostBytes);
        delivered += count;
        session.received(ByteBuffer.wrap(sent.array(), delivered - count, count));
    }
}
