package dev.freshet.engine.sort;

import dev.freshet.records.bytes.ByteWriter;

/** Any number of records in a bounded heap. All are added before any is read. */
public interface RecordStore {
    /** Copies a record, of which the first {@code keyLength} bytes are its key and the rest its value. */
    void add(ByteWriter record, int keyLength);

    RecordCursor read();
}
