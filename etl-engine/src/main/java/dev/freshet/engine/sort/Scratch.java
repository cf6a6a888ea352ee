package dev.freshet.engine.sort;

import dev.freshet.records.log.DiskBudget;
import dev.freshet.records.log.ScratchFile;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Where records spill to, and how much each holder of records may keep in memory first. */
public final class Scratch implements AutoCloseable {
    private final Path folder;
    private final int bufferBytes;
    private final Set<ScratchFile> openFiles = ConcurrentHashMap.newKeySet();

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

    ScratchFile newFile() {
        ScratchFile file = ScratchFile.in(folder, DiskBudget.WORK);
        openFiles.add(file);
        return file;
    }

    void free(ScratchFile file) {
        openFiles.remove(file);
        file.close();
    }
}
