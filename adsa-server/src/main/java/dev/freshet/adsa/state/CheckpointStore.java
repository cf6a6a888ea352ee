package dev.freshet.adsa.state;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.log.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Copies of all state, each at one log position. One thread uses them at a time.
 *
 * <pre>
 * 00000000000000004711/manifest   version (1 byte), log id, position, whether there is a rocksdb folder; a checksum
 * 00000000000000004711/rocksdb/   hard links to the working store's files
 * working/                        the store that operators use, which every start makes anew
 * unfinished/                     a checkpoint that is being made or removed; a rename does either at once
 * </pre>
 */
public final class CheckpointStore {
    private static final int VERSION = 1;
    private static final String MANIFEST = "manifest";
    private static final String ROCKSDB = "rocksdb";

    private final Path folder;
    private final Path unfinished;
    private final String logId;
    private final NavigableSet<Long> positions = new TreeSet<>();

    public CheckpointStore(Path folder, String logId) {
        this.folder = folder;
        this.unfinished = folder.resolve("unfinished");
        this.logId = logId;
        try {
            DurableFiles.createFolder(folder);
            for (Path entry : list(folder)) {
                if (entry.getFileName().toString().matches("0[0-9]{19}")) {
                    positions.add(Long.parseLong(entry.getFileName().toString()));
                }
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Whether the folder has any. It creates nothing. */
    public static boolean areIn(Path folder) {
        return Files.isDirectory(folder) && !new CheckpointStore(folder, "").positions.isEmpty();
    }

    public NavigableSet<Long> positions() {
        return new TreeSet<>(positions);
    }

    /** A working store with the state at this position, where 0 means no state at all. Later checkpoints are dropped. */
    public DiskStateStore restore(long position) {
        Path working = folder.resolve("working");
        try {
            positions().forEach(this::holdsState);
            remove(positions.tailSet(position, false));
            DurableFiles.deleteTree(working);
            if (positions.contains(position) && holdsState(position)) {
                cloneStore(at(position).resolve(ROCKSDB), working);
            }
        } catch (IOException e) {
            throw failure(e);
        }
        DiskStateStore store = new DiskStateStore(working);
        if (positions.isEmpty()) {
            // While this one stands, an empty warehouse is one that is still to be filled, and not one that was wiped.
            save(position, store);
        }
        return store;
    }

    /** A store of its own with a checkpoint's state, in a folder that does not exist yet. */
    public DiskStateStore copy(long position, Path target) {
        try {
            if (holdsState(position)) {
                cloneStore(at(position).resolve(ROCKSDB), target);
            }
            return new DiskStateStore(target);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Saves the store, which nothing may use meanwhile. */
    public void save(long position, DiskStateStore store) {
        try {
            DurableFiles.deleteTree(unfinished);
            Files.createDirectory(unfinished);
            boolean holdsState = store.copyTo(unfinished.resolve(ROCKSDB));
            ByteWriter manifest = new ByteWriter()
                    .writeByte(VERSION)
                    .writeString(logId)
                    .writeLong(position)
                    .writeBoolean(holdsState);
            DurableFiles.writeChecked(unfinished.resolve(MANIFEST), manifest);
            Files.move(unfinished, at(position), StandardCopyOption.ATOMIC_MOVE);
            DurableFiles.syncFolder(folder);
            positions.add(position);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public void removeBefore(long position) {
        try {
            remove(positions.headSet(position, false));
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private void remove(NavigableSet<Long> doomed) throws IOException {
        DurableFiles.deleteTree(unfinished);
        for (Long position = doomed.pollFirst(); position != null; position = doomed.pollFirst()) {
            Files.move(at(position), unfinished, StandardCopyOption.ATOMIC_MOVE);
            DurableFiles.syncFolder(folder);
            DurableFiles.deleteTree(unfinished);
        }
    }

    /** Reads a checkpoint's manifest, and refuses one that is damaged or belongs elsewhere. */
    private boolean holdsState(long position) {
        Path checkpoint = at(position);
        String remedy = "; restore the whole data folder from one copy, or start with a new one and an empty warehouse";
        try {
            ByteReader manifest = DurableFiles.readChecked(checkpoint.resolve(MANIFEST), VERSION, "the checkpoint");
            if (!manifest.readString().equals(logId) || manifest.readLong() != position) {
                throw new FreshetException(Fault.INTEGRITY, checkpoint + " is a checkpoint of another log" + remedy);
            }
            boolean holdsState = manifest.readBoolean();
            if (holdsState && !Files.exists(checkpoint.resolve(ROCKSDB).resolve("CURRENT"))) {
                throw new FreshetException(Fault.INTEGRITY, checkpoint + " has lost its state" + remedy);
            }
            return holdsState;
        } catch (DamagedBytesException e) {
            throw new FreshetException(Fault.INTEGRITY, checkpoint + ": " + e.getMessage(), e);
        } catch (IOException e) {
            throw new FreshetException(
                    Fault.INTEGRITY, checkpoint + ": cannot read its manifest: " + Messages.reason(e) + remedy, e);
        }
    }

    /** RocksDB never changes a table file, so those can be shared; it does write to the others. */
    private static void cloneStore(Path from, Path to) throws IOException {
        Files.createDirectory(to);
        for (Path file : list(from)) {
            Path copy = to.resolve(file.getFileName());
            if (!file.toString().endsWith(".sst") || !link(copy, file)) {
                Files.copy(file, copy);
            }
        }
    }

    private static boolean link(Path link, Path existing) {
        try {
            Files.createLink(link, existing);
            return true;
        } catch (IOException | UnsupportedOperationException noHardLinksHere) {
            return false;
        }
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.toList();
        }
    }

    private Path at(long position) {
        return folder.resolve(String.format(Locale.ROOT, "%020d", position));
    }

    private FreshetException failure(IOException e) {
        return new FreshetException(Fault.ENVIRONMENT, folder + ": cannot keep checkpoints: " + Messages.reason(e), e);
    }
}
