package dev.freshet.records.log;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;

/** Folders and files that only their owner can read, from their first moment, where the file system has such a rule. */
public final class PrivateFiles {
    private PrivateFiles() {}

    /** Makes the folder if it is missing. One that exists keeps the permissions that its owner gave it. */
    public static void createFolder(Path folder) throws IOException {
        Path parent = folder.toAbsolutePath().getParent();
        if (parent != null && !Files.isDirectory(folder)) {
            DurableFiles.createFolder(parent);
            Files.createDirectories(folder, permitting(folder, "rwx------"));
            DurableFiles.syncFolder(parent);
        }
    }

    public static void create(Path file, String text) throws IOException {
        Files.writeString(Files.createFile(file, permitting(file, "rw-------")), text);
    }

    private static FileAttribute<?>[] permitting(Path path, String permissions) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix")
                ? new FileAttribute<?>[] {
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
                }
                : new FileAttribute<?>[0];
    }
}
