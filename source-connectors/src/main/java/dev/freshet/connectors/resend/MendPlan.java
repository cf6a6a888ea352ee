package dev.freshet.connectors.resend;

import dev.freshet.connectors.resend.FingerprintFolder.Reader;
import dev.freshet.connectors.resend.RowAlignment.Mended;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.Reject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Picks the rows of a changed file that were mended or added, and then the rejects that they supersede.
 *
 * <p>Its list has the file's rows, and after them the old rows whose rejects are still to be superseded. Each block's cursor
 * must carry the {@link #list} as it then stands. After a crash the file is compared with that, and only what is missing is
 * sent.
 */
public final class MendPlan implements AlignmentResult {
    private static final int REJECTS_IN_A_BLOCK = 8_192;

    private final RowAlignment alignment;
    private final FingerprintFolder folder;
    private final RowFingerprints fingerprints;
    private final long fileRows;
    private SentRows list;

    private MendPlan(RowAlignment alignment, FingerprintFolder folder, RowFingerprints fingerprints, SentRows list) {
        this.alignment = alignment;
        this.folder = folder;
        this.fingerprints = fingerprints;
        this.fileRows = list.count() - alignment.mended().size();
        this.list = list.sentThrough(0);
    }

    static MendPlan of(RowAlignment alignment, FingerprintFolder folder, FingerprintFolder.Writer aligned)
            throws IOException {
        for (Mended row : alignment.mended()) {
            aligned.add(row.fingerprint());
        }
        return new MendPlan(alignment, folder, new RowFingerprints(aligned.columns), aligned.flush());
    }

    public SentRows list() {
        return list;
    }

    /** The rejected rows that are as they were, and are not sent again. */
    public long stillRejected() {
        return alignment.stillRejected();
    }

    /** Whether all the old rows are still there, so that any others were added. */
    public boolean onlyAdds() {
        return alignment.onlyAdds();
    }

    /** Of the file's next rows, those to send. Null if the file has changed again since it was compared. */
    public @Nullable Changes pick(Changes changes) {
        long[] found = fingerprints.of(changes);
        if (list.sent() + found.length > fileRows) {
            return null;
        }
        BitSet pending = new BitSet();
        try (Reader planned = folder.read(list, list.sent())) {
            for (int place = 0; place < found.length; place++) {
                long entry = planned.next();
                if ((entry & ~SentRows.PENDING) != found[place]) {
                    return null;
                }
                pending.set(place, entry != found[place]);
            }
            list = list.sentThrough(planned.index());
        } catch (IOException e) {
            throw folder.failure(e);
        }
        return RowFingerprints.select(changes, pending);
    }

    public boolean hasPickedAll() {
        return list.sent() == fileRows;
    }

    /** Once all rows are picked: a block's worth of the rejects to supersede, or none at the end. */
    public List<Reject.Id> nextSuperseded() {
        List<Reject.Id> rejects = new ArrayList<>();
        while (list.count() > fileRows && rejects.size() < REJECTS_IN_A_BLOCK) {
            Mended row = alignment.mended().get((int) (list.count() - fileRows - 1));
            rejects.add(row.reject());
            list = list.withoutLast(row.fingerprint());
        }
        return rejects;
    }

    /** Lets the folder forget old lists, once this one is sent. */
    public void finish() {
        try {
            folder.tidyAfter(list);
        } catch (IOException e) {
            throw folder.failure(e);
        }
    }
}
