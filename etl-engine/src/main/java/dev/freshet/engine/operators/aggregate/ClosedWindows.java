package dev.freshet.engine.operators.aggregate;

import dev.freshet.engine.state.State;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Drops the state of closed windows, a page at a time. Keys start with their window's start, so these come first. */
final class ClosedWindows {
    private static final byte[] ALL_KEYS = {};

    private final List<State> states;
    /** All windows before this start are gone. Scans begin here, and so never wade through what was deleted. */
    private long droppedBefore;

    private long closedBefore;
    private int currentState;
    private byte @Nullable [] lastDropped;

    ClosedWindows(List<State> states, long firstOpenStart) {
        this.states = states;
        this.droppedBefore = firstOpenStart;
        this.closedBefore = firstOpenStart;
    }

    void extendTo(long firstOpenStart) {
        closedBefore = firstOpenStart;
    }

    boolean mayHoldState() {
        return droppedBefore < closedBefore;
    }

    void dropState(int mostEntries) {
        State state = states.get(currentState);
        byte[] after = lastDropped == null ? justBefore(droppedBefore) : lastDropped;
        int dropped = 0;
        for (State.Entry entry : state.scan(ALL_KEYS, after, mostEntries)) {
            if (new ByteReader(entry.key()).readOrderedLong() >= closedBefore) {
                break;
            }
            state.remove(entry.key());
            lastDropped = entry.key();
            dropped++;
        }
        if (dropped < mostEntries) {
            lastDropped = null;
            currentState = (currentState + 1) % states.size();
            droppedBefore = currentState == 0 ? closedBefore : droppedBefore;
        }
    }

    private static byte[] justBefore(long start) {
        return new ByteWriter().writeOrderedLong(start - 1).toByteArray();
    }
}
