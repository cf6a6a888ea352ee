package dev.freshet.connectors.file;

import dev.freshet.connectors.file.FileCursor.Mark;
import dev.freshet.connectors.resend.AlignmentResult;
import dev.freshet.connectors.resend.MendPlan;
import dev.freshet.connectors.resend.RejectSink;
import dev.freshet.connectors.resend.RewrittenContent;
import dev.freshet.connectors.resend.SentRows;
import dev.freshet.records.FreshetException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds out how a keyless source's file stands to the other contents that were sent from its path. It sends nothing. */
record ChangedFile(SourceFile file, HashingReader content, SendChannel channel, Consumer<String> notices) {
    /** What may be done with the file. */
    sealed interface Verdict {}

    /** It has none of the old rows. */
    record Unrelated() implements Verdict {}

    record Refused(String reason) implements Verdict {}

    /** It is the content that has the mark, with rejected rows mended or rows added. */
    record Mended(Mark before, MendPlan plan) implements Verdict {}

    /** How long the rejects of an earlier run are waited for. Any that come later count as loaded rows. */
    private static final Duration LOADING_PATIENCE = Duration.ofSeconds(30);

    /** The marks come latest first. */
    Verdict compareWith(List<Mark> marks) throws InterruptedException {
        Optional<RewrittenContent> comparable = file.resendTerms()
                .fingerprints()
                .flatMap(folder -> marks.get(0)
                        .rows()
                        .flatMap(latest -> RewrittenContent.toCompareWith(
                                latest, folder, file.settings().source().schema())));
        if (comparable.isEmpty()) {
            return isNewToWarehouse()
                    ? new Unrelated()
                    : new Refused("its earlier rows are not on record here under the source's present columns");
        }
        try (RewrittenContent now = comparable.get()) {
            content.moveToStart();
            content.readRest((chunk, changes, mark) -> now.add(changes));
            return compare(now, marks);
        }
    }

    private Verdict compare(RewrittenContent now, List<Mark> marks) throws InterruptedException {
        Verdict verdict = new Unrelated();
        for (Mark mark : marks) {
            Optional<SentRows> before = mark.rows().filter(now::canCompareWith).filter(rows -> now.hasRowsOf(rows, 1));
            if (before.isEmpty()) {
                continue;
            }
            var unusedIfLate = channel.awaitLoaded(LOADING_PATIENCE);
            AlignmentResult alignment = now.alignWith(before.get(), this::readRejects);
            if (alignment instanceof MendPlan plan) {
                return new Mended(mark, plan);
            } else if (alignment instanceof AlignmentResult.Difference difference && verdict instanceof Unrelated) {
                verdict = new Refused(String.format(
                        Locale.ROOT,
                        "it still has rows that were loaded, but differs from them at row %,d, which is not known to be rejected",
                        difference.row()));
            }
        }
        return verdict;
    }

    private boolean isNewToWarehouse() throws InterruptedException {
        try {
            return channel.awaitLoaded(LOADING_PATIENCE)
                    && file.resendTerms().loaded().lackAllOf(file);
        } catch (FreshetException e) {
            notices.accept("the file cannot be compared with the warehouse: " + e.getMessage());
            return false;
        }
    }

    private void readRejects(RejectSink sink) {
        try {
            file.resendTerms().rejects().read(file, sink);
        } catch (FreshetException e) {
            notices.accept("the rejects cannot be read, so only unreadable lines count as rejected: " + e.getMessage());
        }
    }
}
