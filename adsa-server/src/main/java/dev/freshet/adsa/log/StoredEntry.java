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
 * entry = staged time in microseconds (8), the block as it was sent; a clock tick has none
 *       | staged time (8), 0 (1), an instruction
 * </pre>
 */
record StoredEntry(byte[] record) {
    /** No block starts with this, since versions count from 1. */
    private static final int INSTRUCTION = 0;

    static byte[] stamp(long stagedMicros) {
        return new ByteWriter(Long.BYTES).writeLong(stagedMicros).array();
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
        if (isTick()) {
            return LogEntry.tick(position, stagedMicros());
        } else if (isInstruction()) {
            return LogEntry.of(
                    position, stagedMicros(), Instruction.read(new ByteReader(record, Long.BYTES + 1, record.length)));
        }
        Block block = BlockCodec.read(block(), codec);
        return new LogEntry(position, stagedMicros(), block.header().endsTransaction(), block.changes());
    }

    private boolean isTick() {
        return record.length == Long.BYTES;
    }

    private boolean isInstruction() {
        return record[Long.BYTES] == INSTRUCTION;
    }

    private ByteReader block() {
        return new ByteReader(record, Long.BYTES, record.length);
    }
}
