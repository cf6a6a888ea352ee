package dev.freshet.connectors.resend;

import dev.freshet.connectors.resend.FingerprintFolder.Reader;
import dev.freshet.connectors.resend.FingerprintFolder.Writer;
import dev.freshet.records.block.Reject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lays a changed file's rows beside those that were sent, to see whether only rejected ones were mended or rows were added
 * at the end.
 *
 * <p>The old rows are runs of loaded rows with gaps of rejected ones between them. Any rows may stand in place of a gap,
 * and each run must follow whole. A run is taken where it first occurs, which a rolling hash finds in one pass, so neither
 * list is held in memory.
 */
final class RowAlignment {
    /** A rejected row of the old content that the new one no longer has. */
    record Mended(long fingerprint, Reject.Id reject) {}

    /** The rejects of one gap's equal rows. Those of some unreadable rows may not be known. */
    private record Standing(
            Reject.@Nullable Id reject, @Nullable Standing other) {}

    private static final long BASE = 0x9E3779B97F4A7C15L;

    private final FingerprintFolder folder;
    private final SentRows before;
    private final SentRows now;
    private final RejectIndex rejects;
    private final Writer aligned;
    private final List<Mended> mended = new ArrayList<>();
    private Map<Long, Standing> gap = new HashMap<>();
    private long gapRows;
    private long runStart;
    private long runRows;
    private long runHash;
    private long stillRejected;
    private long firstDifference;
    private boolean onlyAdds = true;

    /** The writer gets the new rows, and those that must be sent are {@link SentRows#PENDING}. */
    RowAlignment(FingerprintFolder folder, SentRows before, SentRows now, RejectIndex rejects, Writer aligned) {
        this.folder = folder;
        this.before = before;
        this.now = now;
        this.rejects = rejects;
        this.aligned = aligned;
    }

    /**
     * Returns false if a loaded row was changed, moved or removed, or a row was put between two of them. The old rows before
     * {@code firstKept} do not count.
     */
    boolean align(long firstKept) throws IOException {
        try (Reader old = folder.read(before, firstKept);
                Reader lead = folder.read(now, 0);
                Reader trail = folder.read(now, 0)) {
            while (old.hasNext()) {
                long index = old.index();
                long entry = old.next();
                long fingerprint = entry & ~SentRows.PENDING;
                boolean unsent = entry != fingerprint && index >= before.sent();
                Reject.Id reject = unsent ? null : rejects.take(fingerprint);
                if (!unsent && reject == null && (fingerprint & RowFingerprints.UNREADABLE) == 0) {
                    runStart = runRows++ == 0 ? index : runStart;
                    runHash = runHash * BASE + fingerprint;
                    continue;
                } else if (runRows > 0 && !placeRun(lead, trail)) {
                    return false;
                }
                if (!unsent && (reject != null || gapRows < RejectIndex.MAX_REJECTS)) {
                    gap.put(fingerprint, new Standing(reject, gap.get(fingerprint)));
                }
                gapRows++;
            }
            if (runRows > 0 && !placeRun(lead, trail)) {
                return false;
            }
            while (trail.hasNext()) {
                placeInGap(trail.next());
            }
            closeGap();
            return true;
        }
    }

    List<Mended> mended() {
        return mended;
    }

    /** The rejected rows that are as they were, and are not sent again. */
    long stillRejected() {
        return stillRejected;
    }

    /** Whether all the old rows are still there, so that any others were added. */
    boolean onlyAdds() {
        return onlyAdds;
    }

    /** Where the lists do not align: the old row, from 1, at which they part. */
    long firstDifference() {
        return firstDifference;
    }

    /** The window between the two readers slides over the new rows until it holds the run. */
    private boolean placeRun(Reader lead, Reader trail) throws IOException {
        long start = trail.index();
        long window = 0;
        long weightOfFirst = 1;
        for (long row = 0; row < runRows && lead.hasNext(); row++) {
            window = window * BASE + lead.next();
            weightOfFirst *= BASE;
        }
        while (window != runHash && gapRows > 0 && lead.hasNext()) {
            long first = trail.next();
            placeInGap(first);
            window = window * BASE + lead.next() - first * weightOfFirst;
        }
        if (window != runHash || lead.index() - trail.index() < runRows) {
            firstDifference = runStart + matchingRows(start) + 1;
            return false;
        }
        while (trail.index() < lead.index()) {
            aligned.add(trail.next());
        }
        closeGap();
        runRows = 0;
        runHash = 0;
        return true;
    }

    private void placeInGap(long fingerprint) throws IOException {
        Standing same = gap.remove(fingerprint);
        if (same != null && same.other() != null) {
            gap.put(fingerprint, same.other());
        }
        stillRejected += same == null ? 0 : 1;
        aligned.add(same == null ? fingerprint | SentRows.PENDING : fingerprint);
    }

    private void closeGap() {
        gap.forEach((fingerprint, rows) -> {
            for (Standing row = rows; row != null; row = row.other()) {
                if (row.reject() != null) {
                    mended.add(new Mended(fingerprint, row.reject()));
                }
            }
        });
        onlyAdds &= gap.isEmpty();
        gap = new HashMap<>();
        gapRows = 0;
    }

    /** How much of the run is found, from the first place where it might begin. */
    private long matchingRows(long start) throws IOException {
        try (Reader old = folder.read(before, runStart);
                Reader fresh = folder.read(now, start)) {
            long wanted = old.next() & ~SentRows.PENDING;
            long matched = 0;
            while (fresh.hasNext() && old.hasNext()) {
                if (fresh.next() == wanted) {
                    matched++;
                    wanted = old.next() & ~SentRows.PENDING;
                } else if (matched > 0 || gapRows == 0) {
                    break;
                }
            }
            return matched;
        }
    }
}
