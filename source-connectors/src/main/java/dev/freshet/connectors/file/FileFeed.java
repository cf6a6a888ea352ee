package dev.freshet.connectors.file;

import dev.freshet.connectors.file.FileCursor.Ending;
import dev.freshet.connectors.file.FileCursor.Mark;
import dev.freshet.connectors.file.FileOutcome.State;
import dev.freshet.connectors.resend.MendPlan;
import dev.freshet.connectors.resend.RowRecorder;
import dev.freshet.formats.ChangeReader;
import dev.freshet.formats.RecordChunk;
import dev.freshet.formats.input.FilePosition;
import dev.freshet.records.Messages;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.Reject;
import dev.freshet.records.block.Snapshot;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Compares one file with what the staging area has of it, and sends the rest. */
final class FileFeed implements AutoCloseable {
    private final SourceFile file;
    private final SendChannel channel;
    private final Consumer<String> notices;
    private final LongConsumer progress;
    private final boolean keyed;
    private final FileCursor known;
    private final HashingReader content;

    /** The marks of other contents, which every cursor carries along. */
    private FileCursor others;

    /** {@code progress} hears after each block how many of the file's bytes are read. */
    FileFeed(CheckedFile checked, SendChannel channel, Consumer<String> notices, LongConsumer progress) {
        this.file = checked.file();
        this.channel = channel;
        this.notices = notices;
        this.progress = progress;
        this.keyed = file.settings().source().isKeyed();
        this.known = channel.cursor()
                .map(text -> FileCursor.parse(text, file.path()))
                .orElse(FileCursor.NOTHING);
        // To a keyed source, content that comes back is news: it undoes what came between. So only the latest counts.
        this.others = keyed ? FileCursor.NOTHING : known;
        this.content = new HashingReader(checked);
    }

    State sendWhatIsNew() throws InterruptedException {
        Mark sent = longestMatch();
        if (file.snapshot().isPresent()) {
            return sendSnapshot(file.snapshot().get(), sent);
        } else if (sent == null) {
            return sendOtherContent();
        } else if (sent.ending() == Ending.MENDED_SINCE) {
            return State.ALREADY_LOADED;
        }
        boolean lineGrew = sent.ending().isOpen() && hasLongerLastLine(sent);
        if (lineGrew
                && !keyed
                && sent.ending() == Ending.OPEN_ROW
                && compare(List.of(sent)) instanceof ChangedFile.Mended mended) {
            return sendMended(mended.before(), mended.plan());
        }
        others = others.without(sent);
        try (RowRecorder recorder = RowRecorder.after(
                sent.rows(), file.resendTerms().fingerprints(), file.settings().source(), notices)) {
            if (lineGrew || !sent.ending().isOpen()) {
                content.moveTo(lineGrew ? sent.lastChunk() : sent.end());
            }
            if (lineGrew && sent.ending() == Ending.OPEN_ROW) {
                settleLongerRow(sent, recorder);
            }
            sendRest(recorder);
        }
        if (channel.progress().sentRows() == 0) {
            return State.ALREADY_LOADED;
        }
        reader().notices().forEach(notices);
        return sent.ending() == Ending.PARTWAY ? State.RESUMED : State.GROWN;
    }

    @Override
    public void close() {
        content.close();
    }

    private State sendOtherContent() throws InterruptedException {
        if (!others.marks().isEmpty() && !file.resendTerms().asNew()) {
            ChangedFile.Verdict verdict = compare(others.marks());
            if (verdict instanceof ChangedFile.Mended mended) {
                return sendMended(mended.before(), mended.plan());
            } else if (verdict instanceof ChangedFile.Refused refused) {
                throw new ChangedFileException(file, refused.reason());
            }
        }
        content.moveToStart();
        reader().notices().forEach(notices);
        try (RowRecorder recorder = RowRecorder.fromStart(
                file.resendTerms().fingerprints(), file.settings().source(), notices)) {
            sendRest(recorder);
        }
        return known.marks().isEmpty() ? State.NEW : State.CHANGED;
    }

    private ChangedFile.Verdict compare(List<Mark> marks) throws InterruptedException {
        return new ChangedFile(file, content, channel, notices).compareWith(marks);
    }

    private State sendMended(Mark before, MendPlan plan) throws InterruptedException {
        others = others.afterMending(before);
        content.moveToStart();
        reader().notices().forEach(notices);
        content.readRest((chunk, changes, mark) -> {
            Changes picked = plan.pick(changes);
            if (picked == null || (mark.ending() != Ending.PARTWAY && !plan.hasPickedAll())) {
                throw content.replaced();
            } else if (!picked.isEmpty()) {
                send(picked, Mark.mending(plan.list()));
            }
            if (mark.ending() != Ending.PARTWAY) {
                endMending(plan, mark);
            }
        });
        if (plan.stillRejected() > 0) {
            notice(String.format(Locale.ROOT, "rows that are unchanged, and stay rejected: %,d", plan.stillRejected()));
        }
        if (before.ending() == Ending.MENDING || !plan.onlyAdds()) {
            return State.MENDED;
        }
        return channel.progress().sentRows() == 0 ? State.ALREADY_LOADED : State.GROWN;
    }

    private void endMending(MendPlan plan, Mark end) throws InterruptedException {
        for (List<Reject.Id> rejects = plan.nextSuperseded(); !rejects.isEmpty(); rejects = plan.nextSuperseded()) {
            send(noRows().superseding(rejects), Mark.mending(plan.list()));
        }
        send(noRows(), end.listing(plan.list()));
        plan.finish();
    }

    /** A snapshot goes on where a crash stopped it. Otherwise it is sent whole, unless it is the very last one again. */
    private State sendSnapshot(Snapshot terms, @Nullable Mark sent) throws InterruptedException {
        boolean resumes = sent != null && sent.ending() == Ending.PARTWAY;
        if (!resumes) {
            if (sent != null && reader().nextChunk(1) == null) {
                return State.ALREADY_LOADED;
            }
            content.moveToStart();
        }
        reader().notices().forEach(notices);
        FilePosition start = reader().position();
        content.readRest((chunk, changes, mark) -> send(
                changes.as(new Snapshot.Part(
                        terms,
                        !resumes && mark.lastChunk().equals(start),
                        mark.ending() != Ending.PARTWAY,
                        chunk.keysOf(changes.unreadable()))),
                mark));
        if (reader().position().equals(start)) {
            Changes none = noRows();
            send(
                    none.as(new Snapshot.Part(terms, !resumes, true, none.rows())),
                    new Mark(content.hashSoFar(), start, start, Ending.WHOLE));
        }
        return resumes ? State.RESUMED : State.NEW;
    }

    /** Of the contents that were sent, the longest that the file starts with. One that was mended since must be all of it. */
    private @Nullable Mark longestMatch() {
        Mark longest = null;
        Mark mendedSince = null;
        List<Mark> marks = known.marks().stream()
                .filter(mark -> mark.ending() != Ending.MENDING)
                .sorted(Comparator.comparingLong(mark -> mark.end().offset()))
                .toList();
        for (Mark mark : marks) {
            if (reader().skipTo(mark.end()) && content.hashSoFar().equals(mark.hash())) {
                mendedSince = mark.ending() == Ending.MENDED_SINCE ? mark : null;
                longest = mendedSince == null ? mark : longest;
            }
        }
        if (mendedSince != null) {
            content.moveTo(mendedSince.end());
            return reader().nextChunk(1) == null ? mendedSince : longest;
        }
        for (int next = marks.size() - 1; longest == null && next >= 0; next--) {
            if (marks.get(next).rows().isEmpty() && marks.get(next).ending() != Ending.MENDED_SINCE) {
                longest = content.migrate(marks.get(next)).orElse(null);
            }
        }
        return longest;
    }

    /** The last line had no line end when it was sent. If it has more text now, it was sent before it was complete. If not, the reader is left after it. */
    private boolean hasLongerLastLine(Mark sent) {
        content.moveTo(sent.end());
        if (sent.ending() == Ending.OPEN_SCRAP && !reader().readsLines()) {
            // What follows is the rest of a record, and cannot be read as the start of one.
            return reader().skipTo(
                            new FilePosition(sent.end().offset() + 1, sent.end().line()));
        }
        RecordChunk rest = reader().nextChunk(1);
        return rest != null && !rest.isBlank();
    }

    private void settleLongerRow(Mark sent, RowRecorder recorder) throws InterruptedException {
        String finding = "was loaded before it was complete";
        if (keyed) {
            notice("line " + sent.lastChunk().line() + " " + finding + ", and is loaded again");
            return;
        }
        RecordChunk line = reader().nextChunk(1);
        if (line == null) {
            throw content.replaced();
        }
        Changes refused = line.refuse("the line " + finding
                + ", and a source with no key cannot replace a row; mend that row in the warehouse");
        Ending ending = line.endsLine() ? Ending.WHOLE : Ending.OPEN_ROW;
        send(refused, new Mark(content.hashSoFar(), reader().position(), sent.lastChunk(), ending), recorder);
    }

    private void sendRest(RowRecorder recorder) throws InterruptedException {
        content.readRest((chunk, changes, mark) -> send(changes, mark, recorder));
    }

    private void send(Changes changes, Mark mark, RowRecorder recorder) throws InterruptedException {
        send(changes, recorder.record(changes).map(mark::listing).orElse(mark));
    }

    private void send(Changes changes, Mark mark) throws InterruptedException {
        channel.send(changes, others.with(mark).format());
        progress.accept(reader().fileBytesRead());
    }

    private Changes noRows() {
        return new ChangesBuilder(
                        file.sourceName(),
                        file.path().toString(),
                        file.settings().source().schema())
                .build();
    }

    private void notice(String message) {
        notices.accept(Messages.printable(file.path().toString()) + ": " + message);
    }

    private ChangeReader reader() {
        return content.reader();
    }
}
