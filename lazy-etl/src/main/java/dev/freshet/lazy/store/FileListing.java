package dev.freshet.lazy.store;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.freshet.records.Messages;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A repository's files as they are now. Links are followed. Names that start with a dot, and {@code _SUCCESS}, are not data. */
public final class FileListing {
    /**
     * One file.
     *
     * @param id a hash of the URI, so that it is the same in every store
     * @param uri the path below the repository
     * @param statusNanos when its status last changed. Unlike the modification time, no copying tool can preserve that
     */
    record Entry(long id, String uri, Path path, long size, long modifiedNanos, long statusNanos) {
        void requireUnchanged() throws IOException {
            BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
            if (now.size() != size || now.lastModifiedTime().to(NANOSECONDS) != modifiedNanos) {
                throw new IOException("it changed while it was read");
            }
        }
    }

    final Map<Long, Entry> files = new HashMap<>();
    final List<String> problems = new ArrayList<>();

    private FileListing() {}

    /** Lists the files below the root, except the ignored ones. The data folder, for one, may lie inside it. */
    public static FileListing of(Path root, List<Path> ignored) throws IOException {
        FileListing listing = new FileListing();
        int prefix = root.resolve("x").toString().length() - 1;
        Files.walkFileTree(
                root, EnumSet.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
                    @Override
                    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                        return folder.equals(root) || isData(folder)
                                ? FileVisitResult.CONTINUE
                                : FileVisitResult.SKIP_SUBTREE;
                    }

                    @Override
                    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                        if (isData(file)) {
                            listing.add(file.toString().substring(prefix), file, attributes);
                        }
                        return FileVisitResult.CONTINUE;
                    }

                    @Override
                    public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
                        if (file.equals(root)) {
                            throw failure;
                        } else if (isData(file)
                                && !(failure instanceof NoSuchFileException
                                        || failure instanceof FileSystemLoopException)) {
                            listing.problems.add(file.toString().substring(prefix) + ": " + Messages.reason(failure));
                        }
                        return FileVisitResult.CONTINUE;
                    }

                    private boolean isData(Path path) {
                        String text = path.toString();
                        int name = text.lastIndexOf('/') + 1;
                        return text.charAt(name) != '.' && !text.endsWith("/_SUCCESS") && !ignored.contains(path);
                    }
                });
        return listing;
    }

    private void add(String uri, Path path, BasicFileAttributes attributes) {
        Entry entry = new Entry(
                idOf(uri),
                uri,
                path,
                attributes.size(),
                attributes.lastModifiedTime().to(NANOSECONDS),
                statusNanos(path));
        if (!attributes.isRegularFile()) {
            problems.add(uri + (attributes.isSymbolicLink() ? ": the link leads nowhere" : ": it is no regular file"));
        } else if (files.putIfAbsent(entry.id(), entry) != null) {
            problems.add(uri + ": its name cannot be told from another file's; rename it");
        }
    }

    /** Zero where the file system has no such time, or the file has just gone, which reading it will report. */
    private static long statusNanos(Path path) {
        try {
            return ((FileTime) Files.getAttribute(path, "unix:ctime")).to(NANOSECONDS);
        } catch (IOException | UnsupportedOperationException unknown) {
            return 0;
        }
    }

    /** The FNV-1a hash of the URI, cut to 63 bits. */
    private static long idOf(String uri) {
        long hash = 0xCBF29CE484222325L;
        for (int i = 0; i < uri.length(); i++) {
            hash = (hash ^ uri.charAt(i)) * 0x100000001B3L;
        }
        return hash & Long.MAX_VALUE;
    }
}
