package dev.freshet.records.log;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.bytes.LittleEndian;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.zip.CRC32C;

/**
 * Chunks of bytes that memory cannot hold. Everything that spills to disk does so through this class. The file is never
 * synced and never outlives its process, so its layout has no version. Any thread may use it.
 *
 * <pre>
 * chunk = length (4), CRC-32C of the bytes (4), the bytes
 * </pre>
 */
public final class ScratchFile implements AutoCloseable {
    static final String SUFFIX = ".tmp";
    private static final int HEADER_BYTES = 8;

    private final String place;
    private final Disk.File file;
    private final Closeable removal;
    private final LongPredicate hasRoomFor;
    private final byte[] header = new byte[HEADER_BYTES];
    private long sizeInBytes;
    private int largestChunkBytes;

    private ScratchFile(String place, Disk.File file, Closeable removal, LongPredicate hasRoomFor) {
        this.place = place;
        this.file = file;
        this.removal = removal;
        this.hasRoomFor = hasRoomFor;
    }

    /**
     * A file in the folder, which is made if it is missing. The file loses its name at once where the system allows that,
     * so not even a killed process leaves it behind.
     */
    public static ScratchFile in(Path folder, DiskBudget budget) {
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            Path path = Files.createTempFile(folder, "freshet-", SUFFIX);
            Disk.File file = new LocalDisk.LocalFile(new RandomAccessFile(path.toFile(), "rw"));
            boolean unlinked = path.toFile().delete();
            long reserve = budget.reserveBytes();
            return new ScratchFile(
                    folder.toString(),
                    file,
                    unlinked ? () -> {} : () -> Files.deleteIfExists(path),
                    bytes -> reserve == 0 || folder.toFile().getUsableSpace() - bytes >= reserve);
        } catch (IOException e) {
            throw failure(folder.toString(), e);
        }
    }

    /**
     * A file beside a log, for the fragments of an unfinished transaction. The log's owner keeps to the log's budget, and
     * the log's recovery deletes the file after a crash.
     *
     * @param number one that no other open scratch file on this disk has
     */
    public static ScratchFile besideLog(Disk disk, long number) {
        String name = "transaction-" + number + SUFFIX;
        try {
            return new ScratchFile(disk.toString(), disk.create(name), () -> disk.delete(name), bytes -> true);
        } catch (IOException e) {
            throw failure(disk.toString(), e);
        }
    }

    /** The offset of the chunk that follows this one. The first is at 0. */
    public static long offsetAfter(long offset, byte[] chunk) {
        return offset + HEADER_BYTES + chunk.length;
    }

    public synchronized long sizeInBytes() {
        return sizeInBytes;
    }

    public long append(byte[] chunk) {
        return append(chunk, 0, chunk.length);
    }

    /** The buffer must lie in an array. */
    public long append(ByteBuffer chunk) {
        return append(chunk.array(), chunk.arrayOffset() + chunk.position(), chunk.arrayOffset() + chunk.limit());
    }

    /** Returns the new chunk's offset. If it throws, the file holds the same chunks as before. */
    public synchronized long append(byte[] bytes, int from, int to) {
        long offset = sizeInBytes;
        LittleEndian.putInt(header, 0, to - from);
        LittleEndian.putInt(header, Integer.BYTES, checksum(bytes, from, to));
        try {
            if (!hasRoomFor.test(to - from)) {
                throw new IOException("the disk is nearly full");
            }
            file.write(offset, header, 0, HEADER_BYTES);
            file.write(offset + HEADER_BYTES, bytes, from, to);
        } catch (IOException e) {
            throw failure(place, e);
        }
        sizeInBytes += HEADER_BYTES + to - from;
        largestChunkBytes = Math.max(largestChunkBytes, to - from);
        return offset;
    }

    /** The chunk at that offset. One that the disk has changed is never returned. */
    public synchronized byte[] read(long offset) {
        try {
            file.read(offset, header, 0, HEADER_BYTES);
            int length = LittleEndian.getInt(header, 0);
            if (length < 0 || length > Math.min(largestChunkBytes, sizeInBytes - offset - HEADER_BYTES)) {
                throw damaged();
            }
            byte[] chunk = new byte[length];
            file.read(offset + HEADER_BYTES, chunk, 0, length);
            if (checksum(chunk, 0, length) != LittleEndian.getInt(header, Integer.BYTES)) {
                throw damaged();
            }
            return chunk;
        } catch (EOFException cutShort) {
            throw damaged();
        } catch (IOException e) {
            throw failure(place, e);
        }
    }

    public void forEach(Consumer<byte[]> action) {
        for (long offset = 0; offset < sizeInBytes(); ) {
            byte[] chunk = read(offset);
            offset = offsetAfter(offset, chunk);
            action.accept(chunk);
        }
    }

    /** Deletes the file. */
    @Override
    public synchronized void close() {
        try {
            file.close();
            removal.close();
        } catch (IOException e) {
            throw failure(place, e);
        }
    }

    private static int checksum(byte[] bytes, int from, int to) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, from, to - from);
        return (int) checksum.getValue();
    }

    private FreshetException damaged() {
        return new FreshetException(
                Fault.INTEGRITY, place + ": a scratch file is damaged; check that disk, and start again");
    }

    private static FreshetException failure(String place, IOException cause) {
        return new FreshetException(
                Fault.ENVIRONMENT,
                "cannot spill to " + place + ": " + Messages.reason(cause)
                        + "; make room there, or choose another disk",
                cause);
    }
}
