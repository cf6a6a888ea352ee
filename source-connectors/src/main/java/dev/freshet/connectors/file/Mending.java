package dev.freshet.connectors.file;

import dev.freshet.connectors.file.FileCursor.Mark;
import dev.freshet.connectors.file.FingerprintFolder.Reader;
import dev.freshet.connectors.file.RowAlignment.Mended;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.Reject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Sends the rows of a changed file that were mended or added, and then supersedes the rejects that they replace.
 *
 * <p>The list of rows is written first. It has the file's rows, and after them the old rows whose rejects are still to be
 * superseded. Each block's cursor says how far both have come, so after a crash the file is compared with that list, and
 * only what is missing is sent.
 */
final class Mending implements ChangedFile.Verdict {
    /** Takes a block and the content's mark. */
    interface Sink {
        void send(Changes changes, Mark mark) throws InterruptedException;
    }

    private static final int REJECTS_IN_A_BLOCK = 8_192;

    /** The mark of the content that was mended. */
    final Mark before;

    final RowAlignment alignment;

    private final FingerprintFolder folder;
    private final RowFingerprints fingerprints;
    private final long fileRows;
    private SentRows list;
    private @Nullable Mark end;
    private @Nullable Changes noRows;

    private Mending(
            Mark before,
            RowAlignment alignment,
            FingerprintFolder folder,
            RowFingerprints fingerprints,
            SentRows list) {
        this.before = before;
        this.alignment = alignment;
        this.folder = folder;
        this.fingerprints = fingerprints;
        this.fileRows = list.count() - alignment.mended().size();
        this.list = list.sentThrough(0);
    }

    static Mending of(Mark before, RowAlignment alignment, FingerprintFolder folder, FingerprintFolder.Writer aligned)
            throws IOException {
        for (Mended row : alignment.mended()) {
            aligned.add(row.fingerprint());
        }
        return new Mending(before, alignment, folder, new RowFingerprints(aligned.columns), aligned.flush());
    }

    void send(HashingReader content, Sink sink) throws InterruptedException {
        try {
            sendRows(content, sink);
            Changes none = Objects.requireNonNull(noRows);
            supersedeRejects(none, sink);
            sink.send(none, Objects.requireNonNull(end).listing(list));
            folder.tidyAfter(list);
        } catch (IOException e) {
            throw ChangedFile.failure(folder, e);
        }
    }

    private void sendRows(HashingReader content, Sink sink) throws IOException, InterruptedException {
        try (Reader planned = folder.read(list, 0)) {
            content.moveToStart();
            content.readRest((chunk, changes, mark) -> {
                long[] found = fingerprints.of(changes);
                BitSet pending = new BitSet();
                for (int place = 0; place < found.length; place++) {
                    if (planned.index() == fileRows) {
                        throw content.replaced();
                    }
                    long entry = planned.next();
                    if ((entry & ~SentRows.PENDING) != found[place]) {
                        throw content.replaced();
                    }
                    pending.set(place, entry != found[place]);
                }
                list = list.sentThrough(planned.index());
                end = mark;
                noRows = RowFingerprints.select(changes, new BitSet());
                if (!pending.isEmpty()) {
                    sink.send(RowFingerprints.select(changes, pending), Mark.mending(list));
                }
            });
            if (planned.index() < fileRows) {
                throw content.replaced();
            }
        }
    }

    private void supersedeRejects(Changes none, Sink sink) throws InterruptedException {
        List<Reject.Id> rejects = new ArrayList<>();
        for (int left = alignment.mended().size() - 1; left >= 0; left--) {
            Mended row = alignment.mended().get(left);
            rejects.add(row.reject());
            list = list.withoutLast(row.fingerprint());
            if (left == 0 || rejects.size() == REJECTS_IN_A_BLOCK) {
                sink.send(none.superseding(rejects), Mark.mending(list));
                rejects.clear();
            }
        }
    }
}
