package dev.freshet.connectors.tail;

import static dev.freshet.records.Messages.quote;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.PatternSyntaxException;

/** The files that a pattern names. As in a shell, a wildcard passes over hidden files, such as those of an upload. */
final class FileGlob {
    private static final int DEEPEST = 32;

    private final String text;
    private final Path root;
    private final PathMatcher matcher;
    private final int depth;
    private final boolean takesHidden;

    /** Throws {@link IllegalArgumentException} with a message for the user. */
    FileGlob(Path base, String text) {
        int literalEnd = text.replaceFirst("(?s)[*?\\[{].*", "").lastIndexOf('/') + 1;
        String pattern = text.substring(literalEnd);
        this.text = text;
        this.root = base.resolve(text.substring(0, literalEnd)).toAbsolutePath().normalize();
        this.depth = pattern.contains("**") ? DEEPEST : pattern.split("/", -1).length;
        this.takesHidden = pattern.startsWith(".") || pattern.contains("/.");
        if (pattern.isEmpty() || (!pattern.contains("*") && Files.isDirectory(root.resolve(pattern)))) {
            throw new IllegalArgumentException(quote(text) + " is a folder; name its files, as in logs/*.csv");
        }
        try {
            // To Java, **/ is at least one folder.
            this.matcher = root.getFileSystem()
                    .getPathMatcher("glob:" + (pattern.contains("{") ? pattern : pattern.replace("**/", "{**/,}")));
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(quote(text) + " is not a pattern: " + e.getDescription(), e);
        }
    }

    /** The folder that the pattern names before its first wildcard. */
    Path root() {
        return root;
    }

    List<FileStat> files() {
        List<FileStat> found = new ArrayList<>();
        search(root, depth, found);
        return found;
    }

    /** All files in the folder of this one, whether they match or not. */
    static List<FileStat> filesBeside(Path file) {
        return entries(file.resolveSibling(".").normalize()).stream()
                .flatMap(entry -> FileStat.of(entry).stream())
                .toList();
    }

    boolean matches(Path file) {
        return !isPassedOver(file) && matcher.matches(root.relativize(file));
    }

    /** What the file is remembered as, which stays true when the whole folder is moved. */
    String nameOf(Path file) {
        return root.relativize(file).toString();
    }

    Path pathOf(String name) {
        return root.resolve(name);
    }

    @Override
    public String toString() {
        return text;
    }

    private boolean isPassedOver(Path entry) {
        return !takesHidden && String.valueOf(entry.getFileName()).startsWith(".");
    }

    private void search(Path folder, int levels, List<FileStat> found) {
        for (Path entry : entries(folder)) {
            if (isPassedOver(entry)) {
                continue;
            }
            if (levels > 1 && Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                search(entry, levels - 1, found);
            } else if (matches(entry)) {
                FileStat.of(entry).ifPresent(found::add);
            }
        }
    }

    private static List<Path> entries(Path folder) {
        List<Path> entries = new ArrayList<>();
        try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder)) {
            listing.forEach(entries::add);
            return entries;
        } catch (NoSuchFileException notYet) {
            return List.of();
        } catch (IOException e) {
            throw new FreshetException(Fault.ENVIRONMENT, "cannot list " + folder + ": " + Messages.reason(e), e);
        } catch (DirectoryIteratorException e) {
            throw new FreshetException(Fault.ENVIRONMENT, "cannot list " + folder + ": " + e.getMessage(), e);
        }
    }
}
