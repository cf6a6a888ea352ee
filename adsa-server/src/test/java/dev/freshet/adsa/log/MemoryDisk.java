package dev.freshet.adsa.log;

import dev.freshet.records.log.Disk;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** A disk that keeps only what it was told to sync, and fails when it is told to. */
public final class MemoryDisk implements Disk {
    public static final String FAULT = "injected fault";

    private static final int SECTOR_BYTES = 64;

    public volatile long freeBytes = Long.MAX_VALUE;
    /** How many more changes and syncs succeed. */
    public long operationsLeft = Long.MAX_VALUE;

    /** As on Linux, what a failed sync was to write stays readable, yet no later sync writes it. */
    public volatile boolean syncsFail;
    /** Writes store half of their bytes and fail, as when something else has just filled the disk. */
    public boolean writesFail;

    private Map<String, MemoryFile> names = new TreeMap<>();
    private Map<String, MemoryFile> syncedNames = new TreeMap<>();

    /** Each unsynced name and sector is kept or lost by chance, and a file may end anywhere after its synced part. */
    public void losePower(Random random) {
        names.keySet().removeIf(name -> names.get(name) != syncedNames.get(name) && random.nextBoolean());
        syncedNames.forEach((name, file) -> {
            if (!names.containsValue(file) && random.nextBoolean()) {
                names.put(name, file);
            }
        });
        names.values().forEach(file -> file.tear(random));
        syncedNames = new TreeMap<>(names);
    }

    @Override
    public List<String> list() {
        return List.copyOf(names.keySet());
    }

    @Override
    public File open(String name) throws IOException {
        if (!names.containsKey(name)) {
            throw new NoSuchFileException(name);
        }
        return names.get(name);
    }

    @Override
    public File create(String name) throws IOException {
        operate();
        names.put(name, new MemoryFile());
        return open(name);
    }

    @Override
    public void rename(String from, String to) throws IOException {
        operate();
        names.put(to, names.remove(from));
    }

    @Override
    public void delete(String name) throws IOException {
        operate();
        names.remove(name);
    }

    @Override
    public void sync() throws IOException {
        operate();
        syncedNames = new TreeMap<>(names);
    }

    @Override
    public long freeBytes() {
        return freeBytes;
    }

    @Override
    public void close() {}

    @Override
    public String toString() {
        return "memory";
    }

    private void operate() throws IOException {
        if (operationsLeft == 0) {
            throw new IOException(FAULT);
        }
        operationsLeft--;
    }

    private final class MemoryFile implements File {
        private byte[] bytes = new byte[0];
        private byte[] synced = bytes;
        private final BitSet givenUp = new BitSet();

        void tear(Random random) {
            bytes = writable();
            givenUp.clear();
            if (bytes.length < synced.length && random.nextBoolean()) {
                bytes = synced;
            } else if (bytes.length > synced.length) {
                bytes = Arrays.copyOf(bytes, synced.length + random.nextInt(bytes.length - synced.length + 1));
                for (int at = synced.length; at < bytes.length; at += SECTOR_BYTES) {
                    if (random.nextInt(8) == 0) {
                        Arrays.fill(bytes, at, Math.min(bytes.length, at + SECTOR_BYTES), (byte) 0);
                    }
                }
            }
            synced = bytes;
        }

        @Override
        public long size() {
            return bytes.length;
        }

        @Override
        public void read(long offset, byte[] target, int from, int to) throws IOException {
            if (offset + to - from > bytes.length) {
                throw new EOFException();
            }
            System.arraycopy(bytes, (int) offset, target, from, to - from);
        }

        @Override
        public void write(long offset, byte[] source, int from, int to) throws IOException {
            operate();
            int length = writesFail ? (to - from) / 2 : to - from;
            byte[] grown = Arrays.copyOf(bytes, Math.max(bytes.length, (int) offset + length));
            System.arraycopy(source, from, grown, (int) offset, length);
            bytes = grown;
            givenUp.clear((int) offset, (int) offset + length);
            if (writesFail) {
                throw new IOException(FAULT);
            }
        }

        @Override
        public void truncate(long size) throws IOException {
            operate();
            bytes = Arrays.copyOf(bytes, (int) size);
            givenUp.clear((int) size, Integer.MAX_VALUE);
        }

        @Override
        public void sync() throws IOException {
            operate();
            if (syncsFail) {
                givenUp.set(Math.min(synced.length, bytes.length), bytes.length);
                throw new IOException(FAULT);
            }
            synced = writable();
        }

        @Override
        public void close() {}

        private byte[] writable() {
            byte[] kept = givenUp.isEmpty() ? bytes : bytes.clone();
            givenUp.stream().forEach(at -> kept[at] = 0);
            return kept;
        }
    }
}
