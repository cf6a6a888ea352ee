package dev.freshet.connectors.tail;

import dev.freshet.connectors.tail.OpenFile.Likeness;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides, at one poll, which of the files that are not being followed continue a known content, and which are new.
 */
final class FileDiscovery {
    /** How long a file that is being overwritten may pause before it counts as another content. */
    static final Duration REWRITE_PAUSE = Duration.ofSeconds(1);

    private final ContentTrail.Surroundings shared;
    private final List<ContentTrail> trails;
    private final List<FileStat> matches;
    private final Map<String, FileStat> strangers = new HashMap<>();
    private final Map<Path, List<FileStat>> folders = new HashMap<>();

    FileDiscovery(ContentTrail.Surroundings shared, List<ContentTrail> trails, List<FileStat> matches) {
        this.shared = shared;
        this.trails = trails;
        this.matches = matches;
        matches.forEach(file -> strangers.put(file.identity(), file));
    }

    /** Where a file is now, if it is still in its folder or among the matches. */
    @Nullable
    FileStat find(FileStat before) {
        FileStat match = strangers.get(before.identity());
        if (match != null) {
            return match;
        }
        return before.again()
                .or(() -> beside(before.path()).stream()
                        .filter(file -> file.identity().equals(before.identity()))
                        .findAny())
                .orElse(null);
    }

    /** Widens the search to where rotation may have put this trail's content, though the pattern does not match it. */
    void lookAround(ContentTrail trail) {
        beside(trail.writtenAs());
    }

    /** Gives lost trails their files, the surest evidence first, and returns the files that are left, oldest first. */
    List<FileStat> reunite() throws InterruptedException {
        folders.values().forEach(files -> files.forEach(file -> strangers.putIfAbsent(file.identity(), file)));
        List<ContentTrail> lost = new ArrayList<>();
        for (ContentTrail trail : trails) {
            FileStat file = trail.file();
            if (file == null) {
                lost.add(trail);
            } else {
                strangers.remove(file.identity());
            }
        }
        lost.sort(Comparator.comparingLong(trail -> -trail.mark().sent().end().offset()));
        pair(
                lost,
                Likeness.CONTINUES,
                (trail, file) -> file.identity().equals(trail.mark().identity()));
        pair(lost, Likeness.CONTINUES, FileDiscovery::mayBeRotated);
        pair(lost, Likeness.CONTINUES, FileDiscovery::takesItsPlace);
        pair(lost, Likeness.SHORTER, FileDiscovery::mayBeRotated);
        return strangers.values().stream().sorted(FileStat.OLDEST_FIRST).toList();
    }

    /** The name under which a new content was written, or null if the file holds none that should be read now. */
    @Nullable
    Path writtenAs(FileStat stranger) {
        if (matches.stream().anyMatch(original -> isBeingCopied(original, stranger))) {
            return null;
        }
        Path rotatedFrom = null;
        for (ContentTrail trail : trails) {
            FileStat file = trail.file();
            if (file == null) {
                if (takesItsPlace(trail, stranger)
                        && !shared.isQuiet(stranger, REWRITE_PAUSE)
                        && likeness(trail, stranger) == Likeness.SHORTER) {
                    return null;
                }
            } else if (mayBeRotated(trail, stranger)) {
                // The original may have been truncated just after it was compared.
                if (trail.mark().isLive() && !trail.isIntact()) {
                    throw new FileMovedException();
                } else if (!shared.glob().matches(stranger.path()) && likeness(trail, stranger) != Likeness.OTHER) {
                    return null;
                } else if (!trail.mark().isLive() && !stranger.modified().isBefore(file.modified())) {
                    // It was written and rotated while nobody looked.
                    rotatedFrom = trail.writtenAs();
                }
            }
        }
        return shared.glob().matches(stranger.path()) ? stranger.path() : rotatedFrom;
    }

    static boolean takesItsPlace(ContentTrail trail, FileStat file) {
        return trail.mark().isLive() && file.path().equals(trail.writtenAs());
    }

    private static boolean mayBeRotated(ContentTrail trail, FileStat file) {
        return RotatedNames.mayRename(trail.writtenAs(), file.path());
    }

    private void pair(List<ContentTrail> lost, Likeness wanted, BiPredicate<ContentTrail, FileStat> related)
            throws InterruptedException {
        for (ContentTrail trail : lost) {
            FileStat found = trail.file() != null
                    ? null
                    : strangers.values().stream()
                            .filter(file -> related.test(trail, file) && likeness(trail, file) == wanted)
                            .max(FileStat.OLDEST_FIRST)
                            .orElse(null);
            if (found != null) {
                strangers.remove(found.identity());
                if (wanted == Likeness.SHORTER) {
                    trail.endIn(found);
                } else {
                    trail.moveTo(found);
                }
            }
        }
    }

    private static Likeness likeness(ContentTrail trail, FileStat file) {
        try {
            return trail.compareWith(file);
        } catch (FreshetException e) {
            if (e.fault() != Fault.INPUT) {
                throw e;
            }
            return Likeness.OTHER;
        }
    }

    /** A copy is left alone for as long as its original has all that it has. */
    private static boolean isBeingCopied(FileStat original, FileStat copy) {
        String name = copy.path().toString();
        if (name.length() <= original.path().toString().length()
                || !RotatedNames.mayRename(original.path(), copy.path())) {
            return false;
        }
        try {
            long difference = Files.mismatch(original.path(), copy.path());
            return difference < 0 || difference >= copy.size() || name.equals(original.path() + ".gz");
        } catch (IOException e) {
            return false;
        }
    }

    private List<FileStat> beside(Path file) {
        return folders.computeIfAbsent(file.resolveSibling("."), folder -> FileGlob.filesBeside(file));
    }
}
