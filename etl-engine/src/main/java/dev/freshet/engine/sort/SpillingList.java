package dev.freshet.engine.sort;

import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.log.ScratchFile;
import org.jspecify.annotations.Nullable;

/** Records in the order in which they came: in memory while they fit, else in a file. They can be read many times. */
public final class SpillingList implements RecordStore {
    /** The file is cut into chunks of whole records, of about this size. Each cursor holds one chunk. */
    static final int BLOCK_BYTES = 32 << 10;

    private final Scratch scratch;
    private ByteWriter buffer = new ByteWriter();
    private @Nullable ScratchFile file;

    public SpillingList(Scratch scratch) {
        this.scratch = scratch;
    }

    /** A list of all that is left of the records, in a file. */
    static SpillingList onDisk(RecordCursor records, Scratch scratch) {
        SpillingList list = new SpillingList(scratch);
        while (records.next()) {
            records.copyTo(list.buffer);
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
        if (buffer.size() >= scratch.bufferBytes()) {
            flush();
        }
    }

    @Override
    public RecordCursor read() {
        if (file != null) {
            flush();
        }
        return new ListCursor();
    }

    /** Forgets all records, and frees the file. */
    public void clear() {
        if (file != null) {
            scratch.free(file);
        }
        file = null;
        buffer.clear();
    }

    private void flush() {
        if (file == null) {
            file = scratch.newFile();
        }
        for (int from = 0, to = 0; from < buffer.size(); from = to) {
            while (to < buffer.size() && to - from < BLOCK_BYTES) {
                to += RecordCursor.sizeAt(buffer.array(), to);
            }
            file.append(buffer.array(), from, to);
        }
        buffer.clear();
    }

    /** Walks the buffer if nothing has spilled, and otherwise the file. */
    private final class ListCursor extends RecordCursor {
        private byte[] chunk = buffer.array();
        private int filled = buffer.size();
        private int at;
        private long nextOffset;

        @Override
        public boolean next() {
            if (at == filled) {
                if (file == null || nextOffset == file.sizeInBytes()) {
                    return false;
                }
                chunk = file.read(nextOffset);
                nextOffset = ScratchFile.offsetAfter(nextOffset, chunk);
                filled = chunk.length;
                at = 0;
            }
            show(chunk, at);
            at += sizeAt(chunk, at);
            return true;
        }
    }
}
