package dev.freshet.adsa.log;

import dev.freshet.records.block.Block;
import dev.freshet.records.block.BlockCodec;
import dev.freshet.records.block.ChangesCodec;
import dev.freshet.records.block.Instruction;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import org.jspecify.annotations.Nullable;

/**
 * An entry as the log stores it. Its position is its record's number.
 *
 * <pre>
 * entry = stamp, the block as it was sent; a clock tick has none
 *       | stamp, 0 (1), an instruction
 * stamp = staged time in microseconds (8)
 *       | staged time (8), 255 (1), the clock's time (8); only while the clock is behind the log
 * </pre>
 */
record StoredEntry(byte[] record) {
    /** No block starts with this, since versions count from 1. */
    private static final int INSTRUCTION = 0;

    /** Nor with this, which a Freshet that does not know it refuses as a newer version. */
    private static final byte CLOCK_BEHIND = (byte) 255;

    private static final int LONG_STAMP_BYTES = Long.BYTES + 1 + Long.BYTES;

    static byte[] stamp(long stagedMicros) {
        return new ByteWriter(Long.BYTES).writeLong(stagedMicros).array();
    }

    static byte[] stamp(long stagedMicros, long presentMicros) {
        return new ByteWriter(LONG_STAMP_BYTES)
                .writeLong(stagedMicros)
                .writeByte(CLOCK_BEHIND)
                .writeLong(presentMicros)
                .toByteArray();
    }

    static byte[] body(Instruction instruction) {
        ByteWriter out = new ByteWriter().writeByte(INSTRUCTION);
        instruction.write(out);
        return out.toByteArray();
    }

    long stagedMicros() {
        return new ByteReader(record).readLong();
    }

    /** Null for a tick or an instruction. */
    Block.@Nullable Header header() {
        return isTick() || isInstruction() ? null : BlockCodec.readHeader(block());
    }

    LogEntry decode(long position, ChangesCodec codec) {
        LogEntry entry = decodeBody(position, codec);
        return stampBytes() == LONG_STAMP_BYTES
                ? entry.atPresent(new ByteReader(record, Long.BYTES + 1, LONG_STAMP_BYTES).readLong())
                : entry;
    }

    private LogEntry decodeBody(long position, ChangesCodec codec) {
        if (isTick()) {
            return LogEntry.tick(position, stagedMicros());
        } else if (isInstruction()) {
            return LogEntry.of(
                    position,
                    stagedMicros(),
                    Instruction.read(new ByteReader(record, stampBytes() + 1, record.length)));
        }
        Block block = BlockCodec.read(block(), codec);
        return new LogEntry(position, stagedMicros(), block.header().endsTransaction(), block.changes());
    }

    private boolean isTick() {
        return record.length == stampBytes();
    }

    private boolean isInstruction() {
        return record[stampBytes()] == INSTRUCTION;
    }

    private ByteReader block() {
        return new ByteReader(record, stampBytes(), record.length);
    }

    private int stampBytes() {
        return record.length > Long.BYTES && record[Long.BYTES] == CLOCK_BEHIND ? LONG_STAMP_BYTES : Long.BYTES;
    }
}
