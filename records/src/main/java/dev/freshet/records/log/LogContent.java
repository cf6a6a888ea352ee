package dev.freshet.records.log;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;

/** What a log's owner keeps in it. The owner's state is the oldest head, and then every record after it. */
public interface LogContent {
    /** What the log is to users, such as "spool". It is written in each file, so that kinds are never mixed up. */
    String kind();

    /** What a user can do when acknowledged records are damaged. */
    String remedy();

    /** Writes all that must outlive the records so far. It heads the next segment. */
    void writeHead(ByteWriter out);

    /** Starts recovery. A new log has no head to read. */
    void readHead(ByteReader in);

    /** Takes in a recovered record, and tells whether it ends a transaction. An unfinished one is then cut off. */
    boolean replay(byte[] record);
}
