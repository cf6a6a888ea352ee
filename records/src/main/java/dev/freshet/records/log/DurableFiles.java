package dev.freshet.records.log;

import static java.nio.file.StandardOpenOption.READ;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.bytes.LittleEndian;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** Folders and small files that survive a power cut. It avoids {@code FileChannel}, which an interrupt would close. */
public final class DurableFiles {
    private static final int LARGEST_FILE_BYTES = 16 << 20;

    private DurableFiles() {}

    /** Makes the folder, and those above it, where they are missing. */
    public static void createFolder(Path folder) throws IOException {
        Path parent = folder.toAbsolutePath().getParent();
        if (parent != null && !Files.isDirectory(folder)) {
            createFolder(parent);
            Files.createDirectories(folder);
            syncFolder(parent);
        }
    }

    /** Makes the names in a folder durable. */
    public static void syncFolder(Path folder) throws IOException {
        // Windows cannot open a folder, and journals its names without being asked.
        if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (AsynchronousFileChannel names = AsynchronousFileChannel.open(folder, READ)) {
                names.force(true);
            }
        }
    }

    /** Replaces the file all at once with the content, whose first byte is its version, and a CRC-32C of it. */
    public static void writeChecked(Path file, ByteWriter content) throws IOException {
        Path draft = file.resolveSibling(file.getFileName() + ".draft");
        content.writeInt(checksum(content.array(), content.size()));
        try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
            out.write(content.array(), 0, content.size());
            out.getFD().sync();
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        syncFolder(file.toAbsolutePath().resolveSibling("."));
    }

    /** What {@link #writeChecked} wrote, after its version. */
    public static ByteReader readChecked(Path file, int newestVersion, String format) throws IOException {
        ByteReader content = readChecked(file, format);
        content.readVersion(newestVersion, format);
        return content;
    }

    /** The same from the version on, for a reader that tells versions apart. */
    public static ByteReader readChecked(Path file, String format) throws IOException {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(LARGEST_FILE_BYTES);
        }
        int length = bytes.length - Integer.BYTES;
        if (length < 1 || LittleEndian.getInt(bytes, length) != checksum(bytes, length)) {
            throw new DamagedBytesException(format + " is damaged; restore it from a copy of the data folder");
        }
        return new ByteReader(bytes, 0, length);
    }

    /** Deletes a folder and all in it, if it is there. */
    public static void deleteTree(Path folder) throws IOException {
        if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
            try (Stream<Path> paths = Files.walk(folder)) {
                for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        }
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }
}
