package dev.freshet.connectors.file;

import dev.freshet.connectors.file.FileCursor.Mark;
import dev.freshet.connectors.file.FingerprintFolder.Reader;
import dev.freshet.connectors.file.FingerprintFolder.Writer;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.KeyIndex;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds out how a keyless source's file stands to the other contents that were sent from its path. It sends nothing. */
record ChangedFile(SourceFile file, HashingReader content, Channel channel, Consumer<String> notices) {
    /** What may be done with the file. */
    sealed interface Verdict permits Unrelated, Refused, Mending {}

    /** It has none of the old rows. */
    record Unrelated() implements Verdict {}

    record Refused(String reason) implements Verdict {}

    /** As many fingerprints as an eighth of the heap holds in a {@link KeyIndex} while that grows. */
    private static final long ROWS_IN_MEMORY =
            Math.min(4 << 20, Runtime.getRuntime().maxMemory() / 8 / 64);

    /** How long the rejects of an earlier run are waited for. Any that come later count as loaded rows. */
    private static final Duration LOADING_PATIENCE = Duration.ofSeconds(30);

    /** The marks come latest first. */
    Verdict compareWith(List<Mark> marks) throws InterruptedException {
        Optional<FingerprintFolder> folder = file.resendTerms().fingerprints().map(FingerprintFolder::new);
        Optional<Schema> columns = folder.flatMap(lists -> marks.get(0).rows().flatMap(lists::verify));
        if (columns.isEmpty()) {
            return new Refused("which of its rows were loaded is not on record here");
        }
        RowFingerprints fingerprints = new RowFingerprints(columns.get());
        if (!fingerprints.suit(file.settings().source().schema())) {
            return new Refused("its rows were loaded under other columns, and cannot be compared");
        }
        try {
            SentRows now = list(folder.get(), fingerprints);
            try {
                return compare(folder.get(), fingerprints, marks, now);
            } finally {
                folder.get().delete(now);
            }
        } catch (IOException e) {
            throw failure(folder.get(), e);
        }
    }

    static FreshetException failure(FingerprintFolder folder, IOException cause) {
        return new FreshetException(
                Fault.ENVIRONMENT,
                "cannot compare a changed file's rows in " + folder.path() + ": " + Messages.reason(cause),
                cause);
    }

    private Verdict compare(FingerprintFolder folder, RowFingerprints fingerprints, List<Mark> marks, SentRows now)
            throws IOException, InterruptedException {
        Verdict verdict = new Unrelated();
        for (Mark mark : marks) {
            Optional<SentRows> before =
                    mark.rows().filter(list -> folder.verify(list).equals(Optional.of(fingerprints.columns())));
            if (before.isEmpty() || !shareRow(folder, before.get(), now)) {
                continue;
            }
            try (Writer aligned = folder.create(fingerprints.columns())) {
                RowAlignment alignment = new RowAlignment(folder, before.get(), now, rejects(fingerprints), aligned);
                if (alignment.align()) {
                    return Mending.of(mark, alignment, folder, aligned);
                }
                folder.delete(aligned.flush());
                if (verdict instanceof Unrelated) {
                    verdict = new Refused(String.format(
                            Locale.ROOT,
                            "it still has rows that were loaded, but differs from them at row %,d, which is not known to be rejected",
                            alignment.firstDifference()));
                }
            }
        }
        return verdict;
    }

    private SentRows list(FingerprintFolder folder, RowFingerprints fingerprints)
            throws IOException, InterruptedException {
        try (Writer list = folder.create(fingerprints.columns())) {
            content.moveToStart();
            content.readRest((chunk, changes, mark) -> {
                for (long fingerprint : fingerprints.of(changes)) {
                    list.add(fingerprint);
                }
            });
            return list.flush();
        }
    }

    private RejectIndex rejects(RowFingerprints fingerprints) throws InterruptedException {
        var unusedIfLate = channel.awaitLoaded(LOADING_PATIENCE);
        RejectIndex index = new RejectIndex(fingerprints);
        try {
            file.resendTerms().rejects().read(file, index);
        } catch (FreshetException e) {
            notices.accept("the rejects cannot be read, so only unreadable lines count as rejected: " + e.getMessage());
        }
        return index;
    }

    /** Whether the lists have a readable row in common. Long ones are compared a share of the fingerprints at a time. */
    private static boolean shareRow(FingerprintFolder folder, SentRows before, SentRows now) throws IOException {
        long shares = Long.highestOneBit(2 * (now.count() / ROWS_IN_MEMORY) + 1);
        KeyIndex rows = new KeyIndex();
        ByteWriter key = new ByteWriter();
        for (long share = 0; share < shares; share++) {
            rows.clear();
            try (Reader fresh = folder.read(now, 0);
                    Reader old = folder.read(before, 0)) {
                while (fresh.hasNext()) {
                    long entry = fresh.next();
                    if (isInShare(entry, share, shares)) {
                        rows.add(key.clear().writeLong(entry));
                    }
                }
                while (old.hasNext()) {
                    long entry = old.next() & ~SentRows.PENDING;
                    if (isInShare(entry, share, shares)
                            && rows.find(key.clear().writeLong(entry).array(), Long.BYTES) != KeyIndex.ABSENT) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private static boolean isInShare(long entry, long share, long shares) {
        return (entry & RowFingerprints.UNREADABLE) == 0 && ((entry >>> Integer.SIZE) & (shares - 1)) == share;
    }
}
