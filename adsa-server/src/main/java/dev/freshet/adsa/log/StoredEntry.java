package dev.freshet.adsa.log;

import dev.freshet.records.block.Block;
import dev.freshet.records.block.BlockCodec;
import dev.freshet.records.block.ChangesCodec;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import org.jspecify.annotations.Nullable;

/**
 * An entry as the log stores it. Its position is its record's number.
 *
 * <pre>
 * entry = staged time in microseconds (8), the block as it was sent; a clock tick has none
 * </pre>
 */
record StoredEntry(byte[] record) {
    static byte[] stamp(long stagedMicros) {
        return new ByteWriter(Long.BYTES).writeLong(stagedMicros).array();
    }

    long stagedMicros() {
        return new ByteReader(record).readLong();
    }

    /** Null for a tick. */
    Block.@Nullable Header header() {
        return isTick() ? null : BlockCodec.readHeader(block());
    }

    LogEntry decode(long position, ChangesCodec codec) {
        if (isTick()) {
            return LogEntry.tick(position, stagedMicros());
        }
        Block block = BlockCodec.read(block(), codec);
        return new LogEntry(position, stagedMicros(), block.header().endsTransaction(), block.changes());
    }

    private boolean isTick() {
        return record.length == Long.BYTES;
    }

    private ByteReader block() {
        return new ByteReader(record, Long.BYTES, record.length);
    }
}
