package dev.freshet.connectors.resend;

import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A file's standing rejects, by their rows' fingerprints. It holds as many as the heap has room for. */
final class RejectIndex implements RejectSink {
    /** Of each kind. A reject takes about 150 bytes here, and as many again while its file is compared. */
    static final long MAX_REJECTS = Runtime.getRuntime().maxMemory() / 2_048;

    private record Stack(Reject.Id newest, @Nullable Stack older) {}

    private final RowFingerprints fingerprints;
    private final Map<Long, Stack> rejects = new HashMap<>();
    private long unreadable;
    private long rejectedBySteps;

    RejectIndex(RowFingerprints fingerprints) {
        this.fingerprints = fingerprints;
    }

    @Override
    public void unreadable(Reject.Id id, String text) {
        if (unreadable++ < MAX_REJECTS) {
            push(RowFingerprints.ofUnreadable(text), id);
        }
    }

    @Override
    public void rejectedByStep(Reject.Id id, RowPack row) {
        if (rejectedBySteps++ < MAX_REJECTS) {
            push(fingerprints.of(row)[0], id);
        }
    }

    /** Removes and returns the newest reject of such a row. */
    Reject.@Nullable Id take(long fingerprint) {
        Stack stack = rejects.isEmpty() ? null : rejects.remove(fingerprint);
        if (stack == null) {
            return null;
        } else if (stack.older() != null) {
            rejects.put(fingerprint, stack.older());
        }
        return stack.newest();
    }

    private void push(long fingerprint, Reject.Id id) {
        rejects.put(fingerprint, new Stack(id, rejects.get(fingerprint)));
    }
}
