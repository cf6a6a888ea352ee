package dev.freshet.engine.sort;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Where records spill to, and how much each holder of records may keep in memory first. Its files lose their names as
 * they are opened, where the system allows it, so not even a killed process leaves them behind.
 */
public final class Scratch implements AutoCloseable {
    private final Path folder;
    private final int bufferBytes;
    private final AtomicLong filesMade = new AtomicLong();
    final Set<FileChannel> openFiles = ConcurrentHashMap.newKeySet();

    /** The folder must exist. */
    public Scratch(Path folder, int bufferBytes) {
        this.folder = folder;
        this.bufferBytes = bufferBytes;
    }

    public int bufferBytes() {
        return bufferBytes;
    }

    /** Frees the files that a failure has left open. */
    @Override
    public void close() {
        openFiles.forEach(this::free);
    }

    FileChannel newFile() throws IOException {
        FileChannel file = FileChannel.open(
                folder.resolve("spill-" + filesMade.incrementAndGet()),
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        openFiles.add(file);
        return file;
    }

    void free(FileChannel file) {
        try (file) {
            openFiles.remove(file);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    FreshetException damaged() {
        return new FreshetException(
                Fault.INTEGRITY,
                "a scratch file in " + folder + " no longer holds what was written to it; choose another disk");
    }

    FreshetException failure(IOException cause) {
        return new FreshetException(
                Fault.ENVIRONMENT,
                "cannot spill to " + folder + ": " + Messages.reason(cause)
                        + "; make room there, or choose another disk",
                cause);
    }
}
