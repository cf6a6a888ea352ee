package dev.freshet.connectors.resend;

import dev.freshet.connectors.resend.FingerprintFolder.Reader;
import dev.freshet.connectors.resend.FingerprintFolder.Writer;
import dev.freshet.records.block.Changes;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.KeyIndex;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;

/** The rows that a changed file has now, listed on disk so that they can be compared with those that were sent. */
public final class RewrittenContent implements AutoCloseable {
    /** As many fingerprints as an eighth of the heap holds in a {@link KeyIndex} while that grows. */
    private static final long ROWS_IN_MEMORY =
            Math.min(4 << 20, Runtime.getRuntime().maxMemory() / 8 / 64);

    private final FingerprintFolder folder;
    private final RowFingerprints fingerprints;
    private final Writer now;

    private RewrittenContent(FingerprintFolder folder, RowFingerprints fingerprints) {
        this.folder = folder;
        this.fingerprints = fingerprints;
        this.now = folder.attempt(() -> folder.create(fingerprints.columns()));
    }

    /** Empty if the list is lost, or was made under columns that the source no longer has. */
    public static Optional<RewrittenContent> toCompareWith(SentRows before, Path path, Schema source) {
        FingerprintFolder folder = new FingerprintFolder(path);
        return fingerprintsOf(before, folder, source).map(fingerprints -> new RewrittenContent(folder, fingerprints));
    }

    /** Whether {@link #toCompareWith} would find the list usable. */
    public static boolean isComparable(SentRows list, Path path, Schema source) {
        return fingerprintsOf(list, new FingerprintFolder(path), source).isPresent();
    }

    private static Optional<RowFingerprints> fingerprintsOf(SentRows list, FingerprintFolder folder, Schema source) {
        return folder.verify(list).map(RowFingerprints::new).filter(fingerprints -> fingerprints.suit(source));
    }

    /** Takes the file's next rows. All must be given before any comparison. */
    public void add(Changes changes) {
        try {
            for (long fingerprint : fingerprints.of(changes)) {
                now.add(fingerprint);
            }
        } catch (IOException e) {
            throw folder.failure(e);
        }
    }

    /** Whether another list than the first is whole, and was made from the same columns. */
    public boolean canCompareWith(SentRows other) {
        return folder.verify(other).equals(Optional.of(fingerprints.columns()));
    }

    /** Whether so many of the readable rows that were sent are still there, in any order. */
    public boolean hasRowsOf(SentRows before, long enough) {
        return folder.attempt(() -> {
            SentRows rows = now.flush();
            // Long lists are compared a share of the fingerprints at a time.
            long shares = Long.highestOneBit(2 * (rows.count() / ROWS_IN_MEMORY) + 1);
            long found = 0;
            for (long share = 0; share < shares && found < enough; share++) {
                found += countCommon(before, rows, share, shares);
            }
            return found >= enough;
        });
    }

    /**
     * Whether it looks like a selection of the old rows: over half of its rows, and two at least, were sent, and its first was
     * sent exactly once.
     */
    public boolean isExcerptOf(SentRows before) {
        return folder.attempt(() -> solePlaceOfFirstRow(before) >= 0
                && hasRowsOf(before, Math.max(2, now.flush().count() / 2 + 1)));
    }

    /** Works out what to send if only rejected rows were mended or rows were added. {@code rejects} names the former. */
    public AlignmentResult alignWith(SentRows before, Consumer<RejectSink> rejects) {
        RejectIndex index = new RejectIndex(fingerprints);
        rejects.accept(index);
        return align(before, 0, index);
    }

    /**
     * Works out what to send if the file is the old one less its first rows, as when a log is trimmed. Its first row must have
     * been sent exactly once, since a row that repeats may as well begin a new log.
     */
    public Optional<MendPlan> alignWithEndOf(SentRows before) {
        long firstKept = folder.attempt(() -> solePlaceOfFirstRow(before));
        return firstKept > 0 && align(before, firstKept, new RejectIndex(fingerprints)) instanceof MendPlan plan
                ? Optional.of(plan)
                : Optional.empty();
    }

    private AlignmentResult align(SentRows before, long firstKept, RejectIndex index) {
        return folder.attempt(() -> {
            try (Writer aligned = folder.create(fingerprints.columns())) {
                RowAlignment alignment = new RowAlignment(folder, before, now.flush(), index, aligned);
                if (alignment.align(firstKept)) {
                    return MendPlan.of(alignment, folder, aligned);
                }
                folder.delete(aligned.flush());
                return new AlignmentResult.Difference(alignment.firstDifference());
            }
        });
    }

    @Override
    public void close() {
        try (now) {
            folder.delete(now.flush());
        } catch (IOException e) {
            throw folder.failure(e);
        }
    }

    /** Negative if the old rows have it twice, or not at all. */
    private long solePlaceOfFirstRow(SentRows before) throws IOException {
        try (Reader fresh = folder.read(now.flush(), 0);
                Reader old = folder.read(before, 0)) {
            if (!fresh.hasNext()) {
                return -1;
            }
            long first = fresh.next();
            long place = -1;
            while (old.hasNext()) {
                if ((old.next() & ~SentRows.PENDING) == first) {
                    if (place >= 0) {
                        return -1;
                    }
                    place = old.index() - 1;
                }
            }
            return place;
        }
    }

    private long countCommon(SentRows before, SentRows rows, long share, long shares) throws IOException {
        KeyIndex distinct = new KeyIndex();
        long[] copies = new long[16];
        ByteWriter key = new ByteWriter();
        long common = 0;
        try (Reader fresh = folder.read(rows, 0);
                Reader old = folder.read(before, 0)) {
            while (fresh.hasNext()) {
                long entry = fresh.next();
                if (isInShare(entry, share, shares)) {
                    int number = distinct.add(key.clear().writeLong(entry));
                    copies = number < copies.length ? copies : Arrays.copyOf(copies, 2 * number);
                    copies[number]++;
                }
            }
            while (old.hasNext()) {
                long entry = old.next() & ~SentRows.PENDING;
                int number = isInShare(entry, share, shares)
                        ? distinct.find(key.clear().writeLong(entry).array(), Long.BYTES)
                        : KeyIndex.ABSENT;
                if (number != KeyIndex.ABSENT && copies[number]-- > 0) {
                    common++;
                }
            }
        }
        return common;
    }

    private static boolean isInShare(long entry, long share, long shares) {
        return (entry & RowFingerprints.UNREADABLE) == 0 && ((entry >>> Integer.SIZE) & (shares - 1)) == share;
    }
}
