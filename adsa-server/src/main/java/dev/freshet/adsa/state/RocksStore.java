package dev.freshet.adsa.state;

import dev.freshet.engine.state.State;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Heap;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.Checkpoint;
import org.rocksdb.CompactionStyle;
import org.rocksdb.CompressionType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.Status;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * One RocksDB, opened at the first write so that a pipeline with no state never loads the library. It keeps no
 * write-ahead log: a restart begins from a checkpoint, and replays Freshet's own log.
 */
final class RocksStore implements AutoCloseable {
    /** A key's new value; null takes the key away. */
    record Write(byte[] key, byte @Nullable [] value) {}

    /** @param written null if the store holds keys from before this start, which it would know nothing of */
    private record Handles(
            RocksDB db, WriteOptions unlogged, @Nullable WrittenKeyFilter written) {}

    private static final long WRITE_BUFFER_BYTES = 32 << 20;
    private static final long BYTES_PER_SYNC = 1 << 20;
    private static final long BLOCK_CACHE_BYTES = 32 << 20;
    private static final int WRITTEN_KEYS_BYTES = Heap.fit(16 << 20);
    private static final int SORTED_RUNS = 8;
    private static final int BLOOM_BITS_PER_KEY = 10;
    /** A run of fewer tombstones and dead values is not worth the seeks that it takes to jump over it. */
    private static final int MOST_SKIPPED_KEYS = 64;
    /** RocksDB's word for no limit on them. */
    private static final int ANY_NUMBER = 0;

    private final Path folder;
    private final Deque<AbstractNativeReference> natives = new ArrayDeque<>();
    private volatile @Nullable Handles handles;

    RocksStore(Path folder) {
        this.folder = folder;
        if (exists()) {
            opened();
        }
    }

    boolean isEmpty() {
        return handles == null;
    }

    byte @Nullable [] get(byte[] key, int length) {
        Handles open = opened();
        WrittenKeyFilter written = open.written();
        try {
            return written == null || written.mayHave(key, length) ? open.db().get(key, 0, length) : null;
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    void write(List<Write> writes) {
        Handles open = opened();
        WrittenKeyFilter written = open.written();
        List<byte[]> putKeys = new ArrayList<>(writes.size());
        try (WriteBatch batch = new WriteBatch()) {
            for (Write write : writes) {
                byte[] value = write.value();
                if (value == null) {
                    batch.delete(write.key());
                } else {
                    batch.put(write.key(), value);
                    putKeys.add(write.key());
                }
            }
            if (written != null) {
                written.addAll(putKeys);
            }
            open.db().write(open.unlogged(), batch);
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    /**
     * Adds entries from {@code first} up to {@code end} to the page, with {@code hiddenBytes} cut from the front of each
     * key. Returns false if it has stopped early, because a long run of tombstones follows what it has added.
     */
    boolean scanUpToTombstones(byte[] first, byte[] end, int limit, int hiddenBytes, List<State.Entry> page) {
        return scan(first, end, limit, hiddenBytes, MOST_SKIPPED_KEYS, page);
    }

    /** The first such entry, however many tombstones lie before it, or null. */
    State.@Nullable Entry first(byte[] first, byte[] end, int hiddenBytes) {
        List<State.Entry> page = new ArrayList<>(1);
        scan(first, end, 1, hiddenBytes, ANY_NUMBER, page);
        return page.isEmpty() ? null : page.get(0);
    }

    private boolean scan(
            byte[] first, byte[] end, int limit, int hiddenBytes, long mostSkipped, List<State.Entry> page) {
        RocksDB db = opened().db();
        // Without the bound, a seek would walk through any deleted keys that follow the range.
        try (Slice bound = new Slice(end);
                ReadOptions options =
                        new ReadOptions().setIterateUpperBound(bound).setMaxSkippableInternalKeys(mostSkipped);
                RocksIterator entries = db.newIterator(options)) {
            int left = limit;
            for (entries.seek(first); entries.isValid(); entries.next()) {
                byte[] key = entries.key();
                page.add(new State.Entry(Arrays.copyOfRange(key, hiddenBytes, key.length), entries.value()));
                if (--left == 0) {
                    break;
                }
            }
            entries.status();
            return true;
        } catch (RocksDBException e) {
            if (mostSkipped != ANY_NUMBER && hasCode(e, Status.Code.Incomplete)) {
                return false;
            }
            throw failure(e);
        }
    }

    /** The greatest key that a scan would find, or null. */
    byte @Nullable [] lastKey(byte[] first, byte[] end, int hiddenBytes) {
        try (Slice lower = new Slice(first);
                Slice upper = new Slice(end);
                ReadOptions options =
                        new ReadOptions().setIterateLowerBound(lower).setIterateUpperBound(upper);
                RocksIterator entries = opened().db().newIterator(options)) {
            entries.seekToLast();
            entries.status();
            return entries.isValid() ? Arrays.copyOfRange(entries.key(), hiddenBytes, entries.key().length) : null;
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    /** Makes a durable copy in a new folder, out of hard links where it can. */
    void copyTo(Path target) {
        try (Checkpoint checkpoint = Checkpoint.create(opened().db())) {
            checkpoint.createCheckpoint(target.toString());
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    @Override
    public synchronized void close() {
        while (!natives.isEmpty()) {
            natives.pop().close();
        }
    }

    private boolean exists() {
        return Files.exists(folder.resolve("CURRENT"));
    }

    private Handles opened() {
        Handles open = handles;
        return open != null ? open : open();
    }

    private synchronized Handles open() {
        Handles open = handles;
        if (open == null) {
            RocksDB.loadLibrary();
            WrittenKeyFilter written = exists() ? null : new WrittenKeyFilter(WRITTEN_KEYS_BYTES);
            try {
                open = new Handles(
                        owned(RocksDB.open(options(), folder.toString())),
                        owned(new WriteOptions().setDisableWAL(true)),
                        written);
            } catch (RocksDBException e) {
                throw failure(e);
            }
            handles = open;
        }
        return open;
    }

    private Options options() {
        // Most reads are for keys that are new, so filters stand before both the files and the write buffer.
        BlockBasedTableConfig files = new BlockBasedTableConfig()
                .setBlockCache(owned(new LRUCache(BLOCK_CACHE_BYTES)))
                .setFilterPolicy(owned(new BloomFilter(BLOOM_BITS_PER_KEY)));
        return owned(new Options())
                .setCreateIfMissing(true)
                .setTableFormatConfig(files)
                // Keys in no order overlap every file, so levels would write each of them many times over.
                .setCompactionStyle(CompactionStyle.UNIVERSAL)
                .setLevel0FileNumCompactionTrigger(SORTED_RUNS)
                .setWriteBufferSize(WRITE_BUFFER_BYTES)
                // The log's fsyncs would wait behind a whole file's.
                .setBytesPerSync(BYTES_PER_SYNC)
                .setMemtableWholeKeyFiltering(true)
                .setMemtablePrefixBloomSizeRatio(0.05)
                .setCompressionType(CompressionType.LZ4_COMPRESSION)
                .setAvoidFlushDuringShutdown(true)
                .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
                .setKeepLogFileNum(1);
    }

    private <T extends AbstractNativeReference> T owned(T object) {
        natives.push(object);
        return object;
    }

    private static boolean hasCode(RocksDBException e, Status.Code code) {
        return e.getStatus() != null && e.getStatus().getCode() == code;
    }

    private FreshetException failure(RocksDBException e) {
        return hasCode(e, Status.Code.Corruption)
                ? new FreshetException(
                        Fault.INTEGRITY,
                        folder + ": stored state is damaged (" + e.getMessage()
                                + "); restore the data folder from a copy",
                        e)
                : new FreshetException(
                        Fault.ENVIRONMENT,
                        folder + ": cannot keep state (" + e.getMessage() + "); check the disk, then start again",
                        e);
    }
}
