package dev.freshet.connectors.tail;

import dev.freshet.connectors.agent.ConnectorContext;
import dev.freshet.formats.ReadSettings;
import dev.freshet.formats.parquet.UnfinishedFileException;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Follows the files of one pattern, with no thread of its own. What it follows is contents rather than names: a poll
 * first finds out which file holds each {@link ContentTrail} now, and only what is left over is new. A start is no different
 * from a poll at which every trail is lost.
 */
final class FileFollower implements AutoCloseable {
    private static final int MAX_OPEN_FILES = 32;

    /** A file that comes back, as after a lost mount, is not read again: within this time, or if it is among the last to go. */
    private static final Duration MEMORY = Duration.ofHours(1);

    private static final int MISSING_FILES_REMEMBERED = 500;

    /** A file whose header is still being written is unusable too, for a moment. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    /** A writer of Parquet pauses while it gathers a row group, and writes the footer last. */
    private static final Duration FOOTER_GRACE = Duration.ofMinutes(1);

    private static final long LONGEST_HEADER_BYTES = 64 << 10;

    private final ContentTrail.Surroundings shared;
    private final ConnectorContext staging;
    private final List<ContentTrail> trails = new ArrayList<>();
    private final Set<ContentTrail> recentlyRead = new LinkedHashSet<>();

    /** Whether rotated files must be looked for, which the pattern may not match. */
    private boolean unsettled = true;

    /** Whether the present poll has left a file unread. */
    private boolean passedOver;

    FileFollower(
            FileGlob glob, ReadSettings reading, ConnectorContext staging, InstantSource clock, Optional<Path> sentRows)
            throws InterruptedException {
        ContentMarkStore book = new ContentMarkStore(staging, reading.source().name());
        this.staging = staging;
        this.shared = new ContentTrail.Surroundings(
                glob, reading, book, new DistinctNotices(staging::notice), clock, sentRows);
        book.entries().forEach(entry -> trails.add(new ContentTrail(shared, entry)));
    }

    /** Sends what is new, and tells whether it is worth looking again at once. */
    boolean poll() throws InterruptedException {
        shared.book().requireAlive();
        long startNanos = System.nanoTime();
        passedOver = false;
        try {
            FileDiscovery search =
                    new FileDiscovery(shared, trails, shared.glob().files());
            for (ContentTrail trail : trails) {
                relocate(trail, search);
            }
            if (unsettled) {
                trails.forEach(search::lookAround);
            }
            List<FileStat> strangers = search.reunite();
            boolean any = false;
            for (ContentTrail trail : withNews()) {
                any |= read(trail);
            }
            for (FileStat stranger : strangers) {
                any |= begin(stranger, search);
            }
            forgetMissing();
            unsettled = false;
            reportProgress(startNanos);
            return any;
        } catch (FileMovedException e) {
            unsettled = true;
            return true;
        }
    }

    @Override
    public void close() {
        trails.forEach(ContentTrail::close);
    }

    /** A folder that is missing may be a lost mount or a mistyped name, so it does not pass for an idle one. */
    private void reportProgress(long pollStartNanos) {
        if (!Files.isDirectory(shared.glob().root())) {
            staging.stalled(source(), "there is no folder " + shared.glob().root());
        } else if (!passedOver) {
            staging.readThrough(source(), pollStartNanos);
        }
    }

    private String source() {
        return shared.reading().source().name();
    }

    private void relocate(ContentTrail trail, FileDiscovery search) throws InterruptedException {
        FileStat before = trail.file();
        if (before == null) {
            return;
        }
        FileStat now = search.find(before);
        if (now == null) {
            trail.drain();
        } else if (!now.equals(before) || unsettled) {
            trail.moveTo(now);
            if (trail.hasNews() && !isIntact(trail)) {
                trail.lose();
            }
        }
        unsettled |= trail.file() == null || (now != null && !now.path().equals(before.path()));
    }

    private boolean isIntact(ContentTrail trail) {
        try {
            return trail.isIntact();
        } catch (FreshetException e) {
            requireInputFault(e);
            return false;
        } finally {
            noteOpen(trail);
        }
    }

    private List<ContentTrail> withNews() {
        return trails.stream()
                .filter(ContentTrail::hasNews)
                .sorted(Comparator.comparing(
                                (ContentTrail trail) -> trail.mark().isLive())
                        .thenComparing(trail -> Objects.requireNonNull(trail.file()), FileStat.OLDEST_FIRST))
                .toList();
    }

    private boolean read(ContentTrail trail) throws InterruptedException {
        FileStat file = Objects.requireNonNull(trail.file());
        try {
            return trail.read();
        } catch (FileMovedException e) {
            trail.lose();
            throw e;
        } catch (FreshetException e) {
            trail.close();
            passOver(file, e);
            return false;
        } finally {
            noteOpen(trail);
        }
    }

    private boolean begin(FileStat stranger, FileDiscovery search) throws InterruptedException {
        try {
            Path writtenAs = stranger.size() == 0 ? null : search.writtenAs(stranger);
            EditedFile.Verdict verdict = writtenAs == null ? new EditedFile.Undecided() : compareWithEarlier(stranger);
            // Its rows are held back for a moment, so the source is not yet read up to the present.
            passedOver |= writtenAs != null && verdict instanceof EditedFile.Undecided;
            ContentTrail trail = verdict instanceof EditedFile.Mended mended ? mended.trail() : null;
            if (writtenAs != null && verdict instanceof EditedFile.NewContent) {
                trail = ContentTrail.begin(shared, stranger, writtenAs);
            }
            if (trail == null) {
                return false;
            }
            for (ContentTrail earlier : List.copyOf(trails)) {
                if (earlier.file() == null && FileDiscovery.takesItsPlace(earlier, stranger)) {
                    if (verdict instanceof EditedFile.NewContent && !earlier.isMissingFor(MEMORY)) {
                        reportGap(earlier);
                    }
                    forget(earlier);
                }
            }
            trails.add(trail);
            read(trail);
            return true;
        } catch (FreshetException e) {
            passOver(stranger, e);
            return false;
        }
    }

    private EditedFile.Verdict compareWithEarlier(FileStat stranger) throws InterruptedException {
        Optional<ContentTrail> earlier = trails.stream()
                .filter(trail -> trail.mayBeEditedAs(stranger))
                .max(Comparator.comparing((ContentTrail trail) -> trail.mark().isLive())
                        .thenComparing(ContentTrail::lastSeen));
        if (earlier.isEmpty()) {
            return new EditedFile.NewContent();
        }
        ContentTrail trail = earlier.get();
        boolean mayStillBeSaving = !shared.isQuiet(stranger, FileDiscovery.REWRITE_PAUSE)
                && !trail.isOutOfPlaceFor(FileDiscovery.REWRITE_PAUSE);
        return new EditedFile(shared, trail, stranger).settle(mayStillBeSaving);
    }

    private void reportGap(ContentTrail trail) {
        staging.notice(trail.writtenAs() + " was truncated or replaced, and no copy of it lies beside it: any rows that"
                + " it had from line " + trail.mark().sent().end().line() + " on are MISSING; load them with"
                + " \"freshet send\"");
    }

    /** One bad file must not hold up the others. It is tried again at every poll. */
    private void passOver(FileStat file, FreshetException failure) {
        requireInputFault(failure);
        passedOver = true;
        boolean lasting = failure.getCause() instanceof UnfinishedFileException
                ? shared.isQuiet(file, FOOTER_GRACE)
                : shared.isQuiet(file, GRACE) || file.size() > LONGEST_HEADER_BYTES;
        if (lasting) {
            staging.stalled(source(), failure.getMessage());
            shared.notices().say(failure.getMessage() + " (the file is NOT followed until that is mended)");
        }
    }

    private void forgetMissing() throws InterruptedException {
        List<ContentTrail> longGone = trails.stream()
                .filter(trail -> trail.isMissingFor(MEMORY))
                .sorted(Comparator.comparing(ContentTrail::lastSeen).reversed())
                .skip(MISSING_FILES_REMEMBERED)
                .toList();
        for (ContentTrail trail : longGone) {
            forget(trail);
        }
    }

    private void forget(ContentTrail trail) throws InterruptedException {
        trail.forget();
        trails.remove(trail);
        recentlyRead.remove(trail);
    }

    private void noteOpen(ContentTrail trail) {
        recentlyRead.remove(trail);
        if (trail.isOpen()) {
            recentlyRead.add(trail);
        }
        if (recentlyRead.size() > MAX_OPEN_FILES) {
            ContentTrail idlest = recentlyRead.iterator().next();
            idlest.close();
            recentlyRead.remove(idlest);
        }
    }

    private static void requireInputFault(FreshetException failure) {
        if (failure.fault() != Fault.INPUT) {
            throw failure;
        }
    }
}
