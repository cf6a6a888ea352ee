package dev.freshet.engine.sort;

import dev.freshet.records.bytes.ByteWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Records in the order in which they came: in memory while they fit, else in a file. They can be read many times.
 * Damage to the file shows before its last block is handed out.
 */
public final class SpillingList implements RecordStore {
    /** What is read or written at a call. Java copies that much outside the heap. */
    static final int BLOCK_BYTES = 32 << 10;

    private final Scratch scratch;
    private ByteWriter buffer = new ByteWriter();
    private @Nullable FileChannel file;
    private long fileBytes;
    private final CRC32C written = new CRC32C();
    private int largestRecordBytes;

    public SpillingList(Scratch scratch) {
        this.scratch = scratch;
    }

    /** A list of all that is left of the records, in a file. */
    static SpillingList onDisk(RecordCursor records, Scratch scratch) {
        SpillingList list = new SpillingList(scratch);
        while (records.next()) {
            int start = list.buffer.size();
            records.copyTo(list.buffer);
            list.largestRecordBytes = Math.max(list.largestRecordBytes, list.buffer.size() - start);
            if (list.buffer.size() >= BLOCK_BYTES) {
                list.flush();
            }
        }
        list.flush();
        list.buffer = new ByteWriter();
        return list;
    }

    @Override
    public void add(ByteWriter record, int keyLength) {
        RecordCursor.write(record, keyLength, buffer);
        largestRecordBytes = Math.max(largestRecordBytes, RecordCursor.HEADER_BYTES + record.size());
        if (buffer.size() >= scratch.bufferBytes()) {
            flush();
        }
    }

    @Override
    public RecordCursor read() {
        if (file == null) {
            return new Reading(buffer.array(), buffer.size());
        }
        flush();
        return new Reading(new byte[(int) Math.min(BLOCK_BYTES, fileBytes)], 0);
    }

    /** Forgets all records, and frees the file. */
    public void clear() {
        if (file != null) {
            scratch.free(file);
        }
        file = null;
        fileBytes = 0;
        written.reset();
        buffer.clear();
    }

    private void flush() {
        try {
            if (file == null) {
                file = scratch.newFile();
            }
            for (int at = 0; at < buffer.size(); ) {
                at += file.write(ByteBuffer.wrap(buffer.array(), at, Math.min(BLOCK_BYTES, buffer.size() - at)));
            }
        } catch (IOException e) {
            throw scratch.failure(e);
        }
        fileBytes += buffer.size();
        written.update(buffer.array(), 0, buffer.size());
        buffer.clear();
    }

    private final class Reading extends RecordCursor {
        private byte[] block;
        private int at;
        private int filled;
        private long fileOffset;
        private final CRC32C read = new CRC32C();

        Reading(byte[] block, int filled) {
            this.block = block;
            this.filled = filled;
        }

        @Override
        public boolean next() {
            if (at == filled && fileOffset == fileBytes) {
                return false;
            }
            require(HEADER_BYTES);
            if (!fitsIn(largestRecordBytes, block, at)) {
                throw scratch.damaged();
            }
            int size = sizeAt(block, at);
            require(size);
            show(block, at);
            at += size;
            return true;
        }

        private void require(int bytes) {
            if (filled - at < bytes) {
                byte[] roomy = bytes > block.length ? new byte[bytes] : block;
                System.arraycopy(block, at, roomy, 0, filled - at);
                block = roomy;
                filled -= at;
                at = 0;
                fillTo(bytes);
            }
        }

        private void fillTo(int bytes) {
            try {
                while (filled < bytes) {
                    ByteBuffer room = ByteBuffer.wrap(block, filled, Math.min(BLOCK_BYTES, block.length - filled));
                    int count = Objects.requireNonNull(file).read(room, fileOffset);
                    if (count < 0) {
                        throw scratch.damaged();
                    }
                    read.update(block, filled, count);
                    filled += count;
                    fileOffset += count;
                    if (fileOffset == fileBytes && read.getValue() != written.getValue()) {
                        throw scratch.damaged();
                    }
                }
            } catch (IOException e) {
                throw scratch.failure(e);
            }
        }
    }
}
