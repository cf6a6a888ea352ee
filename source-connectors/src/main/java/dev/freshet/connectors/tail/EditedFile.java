package dev.freshet.connectors.tail;

import dev.freshet.connectors.resend.AlignmentResult;
import dev.freshet.connectors.resend.MendPlan;
import dev.freshet.connectors.resend.RewrittenContent;
import dev.freshet.connectors.resend.SentRows;
import dev.freshet.formats.RecordChunk;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.Changes;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A file that has taken the place of a keyless source's content. Mostly it is new, as after a truncation. But if somebody
 * has edited the content, reading it from its start would double its rows.
 */
record EditedFile(ContentTrail.Surroundings shared, ContentTrail earlier, FileStat file) {
    /** What the file turned out to be. */
    sealed interface Verdict {}

    record NewContent() implements Verdict {}

    /** It has some of the old rows, and may be an edit that is still being saved. */
    record Undecided() implements Verdict {}

    /** Its mended and added rows are sent, and the trail goes on from there. */
    record Mended(ContentTrail trail) implements Verdict {}

    /** Throws, as for any file that cannot be followed, if rows that were sent have been edited. */
    Verdict settle(boolean mayStillBeSaving) throws InterruptedException {
        SentRows before = earlier.mark().rows().orElseThrow();
        Optional<RewrittenContent> comparable = shared.sentRows()
                .flatMap(folder -> RewrittenContent.toCompareWith(
                        before, folder, shared.reading().source().schema()));
        if (comparable.isEmpty()) {
            return new NewContent();
        }
        try (RewrittenContent now = comparable.get()) {
            try (OpenFile open = open()) {
                for (Changes next = open.reader().next();
                        next != null;
                        next = open.reader().next()) {
                    now.add(next);
                }
            }
            return now.hasRowsOf(before, 1) ? judge(now, before, mayStillBeSaving) : new NewContent();
        }
    }

    private Verdict judge(RewrittenContent now, SentRows before, boolean mayStillBeSaving) throws InterruptedException {
        AlignmentResult alignment = now.alignWith(before, noRejects -> {});
        if (alignment instanceof MendPlan plan) {
            return new Mended(send(plan));
        }
        Optional<MendPlan> trimmed = now.alignWithEndOf(before);
        if (trimmed.isPresent()) {
            return new Mended(send(trimmed.get()));
        } else if (alignment instanceof AlignmentResult.Difference difference
                // A log that starts again may repeat a few of its rows by chance.
                && (now.hasRowsOf(before, before.count() / 2 + 1) || now.isExcerptOf(before))) {
            throw new FreshetException(
                    Fault.INPUT,
                    String.format(
                            Locale.ROOT,
                            "%s was edited at row %,d, which had been sent, and source %s has no key by which to replace it;"
                                    + " undo the edit, or leave only the rows that it has from line %d on",
                            file.path(),
                            difference.row(),
                            shared.reading().source().name(),
                            earlier.mark().sent().end().line()));
        }
        return mayStillBeSaving ? new Undecided() : new NewContent();
    }

    /** The earlier trail's mark notes the progress, so that after a crash the file is compared again, and the rest sent. */
    private ContentTrail send(MendPlan plan) throws InterruptedException {
        try (OpenFile open = open()) {
            ContentMark.@Nullable Prefix head = null;
            for (RecordChunk chunk = open.reader().nextChunk(1);
                    chunk != null;
                    chunk = open.reader().nextChunk()) {
                head = head == null ? open.soFar() : head;
                Changes picked = plan.pick(chunk.parse());
                if (picked == null) {
                    throw new FileMovedException();
                } else if (!picked.isEmpty()) {
                    earlier.sendWithList(Optional.of(plan.list()), List.of(picked));
                }
            }
            if (head == null || !plan.hasPickedAll()) {
                throw new FileMovedException();
            }
            ContentMark mark = new ContentMark(
                    earlier.mark().name(),
                    file.identity(),
                    ContentMark.Whereabouts.LIVE,
                    head,
                    open.soFar(),
                    Optional.of(plan.list()));
            ContentTrail mended = ContentTrail.start(shared, file, mark, List.of());
            earlier.sendWithList(Optional.empty(), List.of());
            plan.finish();
            return mended;
        }
    }

    private OpenFile open() {
        return OpenFile.open(file, file.path(), shared.reading());
    }
}
