package dev.freshet.connectors.tail;

import dev.freshet.connectors.resend.RewrittenContent;
import dev.freshet.connectors.resend.RowRecorder;
import dev.freshet.connectors.resend.SentRows;
import dev.freshet.connectors.tail.ContentMark.Whereabouts;
import dev.freshet.connectors.tail.OpenFile.Likeness;
import dev.freshet.formats.ReadSettings;
import dev.freshet.formats.RecordChunk;
import dev.freshet.records.block.Changes;
import dev.freshet.records.spec.SourceSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows one file's content from its first row on, also when that is renamed, copied or gzipped. */
final class ContentTrail {
    /** How a file is written is found out anew each time that it grows, until there is this much to go by. */
    private static final long SETTLED_BYTES = 64 << 10;

    /** A writer may go on with a renamed file until it is told to open the new one. */
    private static final Duration LINGER = Duration.ofSeconds(5);

    /** What the trails of one source share. {@code sentRows} is the folder in which their rows are noted. */
    record Surroundings(
            FileGlob glob,
            ReadSettings reading,
            ContentMarkStore book,
            DistinctNotices notices,
            InstantSource clock,
            Optional<Path> sentRows) {
        boolean isQuiet(FileStat file, Duration period) {
            return Duration.between(file.modified(), clock.instant()).abs().compareTo(period) >= 0;
        }
    }

    private final Surroundings shared;
    private final ContentMarkStore.Entry entry;
    private @Nullable FileStat file;
    private @Nullable OpenFile open;
    private @Nullable RowRecorder recorder;
    private long sizeWhenOpened;
    private boolean listChecked;
    /** Whether the last file that held it was named as an editor names the copy that it keeps. */
    private boolean backedUp;

    /** The file as it was when nothing more could be done with it. */
    private @Nullable FileStat done;

    private Instant lastSeen;

    ContentTrail(Surroundings shared, ContentMarkStore.Entry entry) {
        this.shared = shared;
        this.entry = entry;
        this.lastSeen = shared.clock().instant();
    }

    /** Sends the first record of a new content. Null if the file has no whole record yet. */
    static @Nullable ContentTrail begin(Surroundings shared, FileStat file, Path writtenAs)
            throws InterruptedException {
        try (OpenFile open = OpenFile.open(file, writtenAs, shared.reading());
                RowRecorder rows = RowRecorder.fromStart(
                        shared.sentRows(), shared.reading().source(), shared.notices()::say)) {
            Whereabouts whereabouts = file.path().equals(writtenAs) ? Whereabouts.LIVE : Whereabouts.RENAMED;
            if (file.isZipped()) {
                open.reader().finish();
            }
            open.reader().checkStart();
            RecordChunk first = open.reader().nextChunk(1);
            if (first == null) {
                warnOfUnfinishedLine(shared, file, open);
                return null;
            }
            open.reader().notices().forEach(shared.notices()::say);
            Changes changes = first.parse();
            ContentMark mark = new ContentMark(
                    shared.glob().nameOf(writtenAs),
                    file.identity(),
                    whereabouts,
                    open.soFar(),
                    open.soFar(),
                    rows.record(changes));
            return start(shared, file, mark, List.of(changes));
        }
    }

    /** Sends the first mark of a content. */
    static ContentTrail start(Surroundings shared, FileStat file, ContentMark mark, List<Changes> changes)
            throws InterruptedException {
        ContentTrail trail = new ContentTrail(shared, shared.book().add(mark));
        shared.book().send(trail.entry, mark, changes);
        trail.file = file;
        return trail;
    }

    ContentMark mark() {
        return entry.mark();
    }

    Path writtenAs() {
        return shared.glob().pathOf(mark().name());
    }

    /** The file that holds it; null while that is not known. */
    @Nullable
    FileStat file() {
        return file;
    }

    boolean isOpen() {
        return open != null;
    }

    boolean hasNews() {
        return file != null && !file.equals(done);
    }

    Instant lastSeen() {
        return lastSeen;
    }

    /** For one that is missing or backed up. */
    boolean isOutOfPlaceFor(Duration period) {
        return lastSeen.plus(period).isBefore(shared.clock().instant());
    }

    boolean isMissingFor(Duration period) {
        return file == null && isOutOfPlaceFor(period);
    }

    /** Whether a file that has appeared under its name could be the same content, edited. */
    boolean mayBeEditedAs(FileStat other) {
        return mark().rows().isPresent()
                && (backedUp || (file == null && mark().isLive()))
                && other.path().equals(writtenAs());
    }

    /** Sends changes from an edited copy, with the list that says how far that has come. */
    void sendWithList(Optional<SentRows> rows, List<Changes> changes) throws InterruptedException {
        closeRecorder();
        shared.book().send(entry, mark().listing(rows), changes);
    }

    Likeness compareWith(FileStat other) {
        try (OpenFile candidate = OpenFile.open(other, writtenAs(), shared.reading())) {
            return candidate.compareWith(mark());
        }
    }

    /** Goes on in this file, which is its own as it is now, or another with the same content. */
    void moveTo(FileStat holder) throws InterruptedException {
        ContentMark before = mark();
        boolean sameFile = holder.identity().equals(before.identity());
        boolean sameName = holder.path().equals(writtenAs());
        boolean rotated = !sameName
                && (!shared.glob().matches(holder.path()) || RotatedNames.mayRename(writtenAs(), holder.path()));
        Whereabouts rotation = sameFile ? Whereabouts.RENAMED : Whereabouts.COPIED;
        ContentMark after = new ContentMark(
                sameName || rotated ? before.name() : shared.glob().nameOf(holder.path()),
                holder.identity(),
                !rotated ? Whereabouts.LIVE : before.isLive() ? rotation : before.whereabouts(),
                before.head(),
                before.sent(),
                before.rows());
        file = holder;
        lastSeen = before.isLive() && rotated ? shared.clock().instant() : lastSeen;
        backedUp = RotatedNames.isEditorsBackup(writtenAs(), holder.path());
        if (!after.equals(before)) {
            shared.book().send(entry, after, List.of());
        }
    }

    /** Takes a copy that was made before the last rows were read. All that it holds has been sent. */
    void endIn(FileStat copy) throws InterruptedException {
        try (OpenFile shorter = OpenFile.open(copy, writtenAs(), shared.reading())) {
            shorter.compareWith(mark());
            shared.book().send(entry, mark().sentThrough(shorter.soFar()), List.of());
        }
        moveTo(copy);
    }

    /** Whether its file still starts with what was sent. If so, the file is left open there. */
    boolean isIntact() {
        FileStat holder = Objects.requireNonNull(file);
        if (open != null) {
            if (!open.isIntact()) {
                return false;
            } else if (holder.size() == sizeWhenOpened || (sizeWhenOpened >= SETTLED_BYTES && !holder.isZipped())) {
                return true;
            }
        }
        OpenFile reopened = OpenFile.open(holder, writtenAs(), shared.reading());
        close();
        open = reopened;
        sizeWhenOpened = holder.size();
        return reopened.compareWith(mark()) == Likeness.CONTINUES;
    }

    /** Sends what its file has gained, and tells whether there was any. */
    boolean read() throws InterruptedException {
        if (!isIntact()) {
            throw new FileMovedException();
        }
        FileStat holder = Objects.requireNonNull(file);
        OpenFile reading = Objects.requireNonNull(open);
        boolean complete =
                holder.isZipped() || reading.reader().isWhole() || (!mark().isLive() && shared.isQuiet(holder, LINGER));
        if (!listChecked) {
            listChecked = true;
            restoreList(holder);
        }
        reading.allow(holder.size());
        boolean any = sendRest(reading, complete);
        if (!reading.reader().hasUnfinishedRecord() || warnOfUnfinishedLine(shared, holder, reading)) {
            done = holder;
        }
        if (complete) {
            close();
        }
        return any;
    }

    /** Its file has no name any more. What is still open of it is read to the end. */
    void drain() throws InterruptedException {
        if (open != null && open.isIntact()) {
            open.allow(Long.MAX_VALUE);
            sendRest(open, false);
        }
        lose();
    }

    void lose() {
        close();
        file = null;
        done = null;
        lastSeen = shared.clock().instant();
    }

    void forget() throws InterruptedException {
        shared.book().forget(entry);
    }

    void close() {
        closeRecorder();
        if (open != null) {
            open.close();
            open = null;
        }
    }

    /** Notes the rows that were sent if their list is missing, so that a later edit of the file does not double them. */
    private void restoreList(FileStat holder) throws InterruptedException {
        SourceSpec source = shared.reading().source();
        Optional<Path> folder = shared.sentRows().filter(any -> !source.isKeyed() && mark().isLive());
        if (folder.isEmpty()
                || mark().rows()
                        .filter(rows -> RewrittenContent.isComparable(rows, folder.get(), source.schema()))
                        .isPresent()) {
            return;
        }
        try (OpenFile again = OpenFile.open(holder, writtenAs(), shared.reading());
                RowRecorder rows = RowRecorder.fromStart(folder, source, shared.notices()::say)) {
            Optional<SentRows> list =
                    rows.recordUpTo(again.reader(), mark().sent().end());
            if (list.isPresent() && again.soFar().equals(mark().sent())) {
                sendWithList(list, List.of());
            }
        }
    }

    private boolean sendRest(OpenFile reading, boolean complete) throws InterruptedException {
        if (complete) {
            reading.reader().finish();
        }
        ContentMark before = mark();
        for (RecordChunk chunk = reading.reader().nextChunk();
                chunk != null;
                chunk = reading.reader().nextChunk()) {
            Changes changes = chunk.endsLine() || mark().whereabouts() != Whereabouts.COPIED
                    ? chunk.parse()
                    : chunk.refuse("the file was copied and truncated before this line was ended");
            if (recorder == null) {
                recorder = RowRecorder.after(
                        mark().rows(), shared.sentRows(), shared.reading().source(), shared.notices()::say);
            }
            shared.book()
                    .send(
                            entry,
                            mark().sentThrough(reading.soFar()).listing(recorder.record(changes)),
                            List.of(changes));
        }
        return !mark().equals(before);
    }

    private void closeRecorder() {
        if (recorder != null) {
            recorder.close();
            recorder = null;
        }
    }

    private static boolean warnOfUnfinishedLine(Surroundings shared, FileStat file, OpenFile open) {
        boolean overdue = open.reader().hasUnfinishedRecord() && shared.isQuiet(file, LINGER.multipliedBy(2));
        if (overdue) {
            shared.notices()
                    .say(file.path() + ": line " + open.reader().position().line()
                            + " waits for its line end, closing quote or last bytes");
        }
        return overdue;
    }
}
