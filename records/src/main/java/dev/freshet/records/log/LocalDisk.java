package dev.freshet.records.log;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A real folder, locked against a second user. It avoids {@code FileChannel}, which an interrupt would close. */
public final class LocalDisk implements Disk {
    /** Closing any handle of a file drops the process's lock on it, so a second try must not get as far as opening. */
    private static final Set<Path> LOCKED = ConcurrentHashMap.newKeySet();

    private final Path folder;
    private final AsynchronousFileChannel lock;

    private LocalDisk(Path folder, AsynchronousFileChannel lock) {
        this.folder = folder;
        this.lock = lock;
    }

    /** Makes the folder if it is missing, and holds it until {@link #close} or the end of the process. */
    public static LocalDisk lock(Path path) {
        try {
            DurableFiles.createFolder(path);
            Path folder = path.toRealPath();
            if (!LOCKED.add(folder)) {
                throw inUse(path);
            }
            try {
                return new LocalDisk(folder, lockAgainstOtherProcesses(folder));
            } catch (IOException | RuntimeException e) {
                LOCKED.remove(folder);
                throw e;
            }
        } catch (IOException e) {
            throw new FreshetException(Fault.ENVIRONMENT, path + ": " + Messages.reason(e), e);
        }
    }

    @Override
    public List<String> list() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
    }

    @Override
    public File open(String name) throws IOException {
        // RandomAccessFile would create a missing one.
        return new LocalFile(
                new RandomAccessFile(folder.resolve(name).toRealPath().toFile(), "rw"));
    }

    @Override
    public File create(String name) throws IOException {
        delete(name);
        Files.createFile(folder.resolve(name));
        return open(name);
    }

    @Override
    public void rename(String from, String to) throws IOException {
        Files.move(folder.resolve(from), folder.resolve(to), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void delete(String name) throws IOException {
        Files.deleteIfExists(folder.resolve(name));
    }

    @Override
    public void sync() throws IOException {
        DurableFiles.syncFolder(folder);
    }

    @Override
    public long freeBytes() {
        return folder.toFile().getUsableSpace();
    }

    @Override
    public void close() throws IOException {
        if (lock.isOpen()) {
            lock.close();
            LOCKED.remove(folder);
        }
    }

    @Override
    public String toString() {
        return folder.toString();
    }

    private static AsynchronousFileChannel lockAgainstOtherProcesses(Path folder) throws IOException {
        AsynchronousFileChannel file = AsynchronousFileChannel.open(folder.resolve("lock"), CREATE, WRITE);
        if (file.tryLock() == null) {
            file.close();
            throw inUse(folder);
        }
        return file;
    }

    private static FreshetException inUse(Path folder) {
        return new FreshetException(
                Fault.ENVIRONMENT,
                folder + " is in use by another Freshet; stop that one, or give this its own folder");
    }

    record LocalFile(RandomAccessFile file) implements File {
        @Override
        public long size() throws IOException {
            return file.length();
        }

        @Override
        public void read(long offset, byte[] bytes, int from, int to) throws IOException {
            file.seek(offset);
            file.readFully(bytes, from, to - from);
        }

        @Override
        public void write(long offset, byte[] bytes, int from, int to) throws IOException {
            file.seek(offset);
            file.write(bytes, from, to - from);
        }

        @Override
        public void truncate(long size) throws IOException {
            file.setLength(size);
        }

        @Override
        public void sync() throws IOException {
            file.getFD().sync();
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
