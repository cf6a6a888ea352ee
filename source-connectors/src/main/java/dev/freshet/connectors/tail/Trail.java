package dev.freshet.connectors.tail;

import dev.freshet.connectors.tail.Mark.Whereabouts;
import dev.freshet.connectors.tail.OpenFile.Likeness;
import dev.freshet.formats.Chunk;
import dev.freshet.formats.ReadSettings;
import dev.freshet.records.block.Changes;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One content, from its first row on, through whichever files come to hold it. */
final class Trail {
    /** How a file is written is found out anew each time that it grows, until there is this much to go by. */
    private static final long SETTLED_BYTES = 64 << 10;

    /** A writer may go on with a renamed file until it is told to open the new one. */
    private static final Duration LINGER = Duration.ofSeconds(5);

    /** What the trails of one source share. */
    record Surroundings(Glob glob, ReadSettings reading, MarkBook book, Notices notices, InstantSource clock) {
        boolean isQuiet(Sighting file, Duration period) {
            return Duration.between(file.modified(), clock.instant()).abs().compareTo(period) >= 0;
        }
    }

    private final Surroundings shared;
    private final MarkBook.Entry entry;
    private @Nullable Sighting file;
    private @Nullable OpenFile open;
    private long sizeWhenOpened;

    /** The file as it was when nothing more could be done with it. */
    private @Nullable Sighting done;

    private Instant lastSeen;

    Trail(Surroundings shared, MarkBook.Entry entry) {
        this.shared = shared;
        this.entry = entry;
        this.lastSeen = shared.clock().instant();
    }

    /** Sends the first record of a new content. Null if the file has no whole record yet. */
    static @Nullable Trail begin(Surroundings shared, Sighting file, Path writtenAs) throws InterruptedException {
        try (OpenFile open = OpenFile.open(file, writtenAs, shared.reading())) {
            Whereabouts whereabouts = file.path().equals(writtenAs) ? Whereabouts.LIVE : Whereabouts.RENAMED;
            if (file.isZipped()) {
                open.reader().finish();
            }
            Chunk first = open.reader().nextChunk(1);
            if (first == null) {
                warnOfUnfinishedLine(shared, file, open);
                return null;
            }
            open.reader().notices().forEach(shared.notices()::say);
            Mark mark =
                    new Mark(shared.glob().nameOf(writtenAs), file.identity(), whereabouts, open.soFar(), open.soFar());
            Trail trail = new Trail(shared, shared.book().add(mark));
            shared.book().send(trail.entry, mark, List.of(first.parse()));
            trail.file = file;
            return trail;
        }
    }

    Mark mark() {
        return entry.mark();
    }

    Path writtenAs() {
        return shared.glob().pathOf(mark().name());
    }

    /** The file that holds it; null while that is not known. */
    @Nullable
    Sighting file() {
        return file;
    }

    boolean isOpen() {
        return open != null;
    }

    boolean hasNews() {
        return file != null && !file.equals(done);
    }

    boolean isMissingFor(Duration period) {
        return file == null && lastSeen.plus(period).isBefore(shared.clock().instant());
    }

    Likeness compareWith(Sighting other) {
        try (OpenFile candidate = OpenFile.open(other, writtenAs(), shared.reading())) {
            return candidate.compareWith(mark());
        }
    }

    /** Goes on in this file, which is its own as it is now, or another with the same content. */
    void moveTo(Sighting holder) throws InterruptedException {
        Mark before = mark();
        boolean sameFile = holder.identity().equals(before.identity());
        boolean sameName = holder.path().equals(writtenAs());
        boolean rotated =
                !sameName && (!shared.glob().matches(holder.path()) || Rotation.mayRename(writtenAs(), holder.path()));
        Whereabouts rotation = sameFile ? Whereabouts.RENAMED : Whereabouts.COPIED;
        Mark after = new Mark(
                sameName || rotated ? before.name() : shared.glob().nameOf(holder.path()),
                holder.identity(),
                !rotated ? Whereabouts.LIVE : before.isLive() ? rotation : before.whereabouts(),
                before.head(),
                before.sent());
        file = holder;
        if (!after.equals(before)) {
            shared.book().send(entry, after, List.of());
        }
    }

    /** Takes a copy that was made before the last rows were read. All that it holds has been sent. */
    void endIn(Sighting copy) throws InterruptedException {
        try (OpenFile shorter = OpenFile.open(copy, writtenAs(), shared.reading())) {
            shorter.compareWith(mark());
            shared.book().send(entry, mark().sentThrough(shorter.soFar()), List.of());
        }
        moveTo(copy);
    }

    /** Whether its file still starts with what was sent. If so, the file is left open there. */
    boolean isIntact() {
        Sighting holder = Objects.requireNonNull(file);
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
        Sighting holder = Objects.requireNonNull(file);
        OpenFile reading = Objects.requireNonNull(open);
        boolean complete = holder.isZipped() || (!mark().isLive() && shared.isQuiet(holder, LINGER));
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
        if (open != null) {
            open.close();
            open = null;
        }
    }

    private boolean sendRest(OpenFile reading, boolean complete) throws InterruptedException {
        if (complete) {
            reading.reader().finish();
        }
        Mark before = mark();
        for (Chunk chunk = reading.reader().nextChunk();
                chunk != null;
                chunk = reading.reader().nextChunk()) {
            Changes changes = chunk.endsLine() || mark().whereabouts() != Whereabouts.COPIED
                    ? chunk.parse()
                    : chunk.refuse("the file was copied and truncated before this line was ended");
            shared.book().send(entry, mark().sentThrough(reading.soFar()), List.of(changes));
        }
        return !mark().equals(before);
    }

    private static boolean warnOfUnfinishedLine(Surroundings shared, Sighting file, OpenFile open) {
        boolean overdue = open.reader().hasUnfinishedRecord() && shared.isQuiet(file, LINGER.multipliedBy(2));
        if (overdue) {
            shared.notices()
                    .say(file.path() + ": line " + open.reader().position().line()
                            + " waits for its line end, closing quote or last bytes");
        }
        return overdue;
    }
}
