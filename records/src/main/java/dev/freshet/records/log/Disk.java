package dev.freshet.records.log;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/**
 * One folder, owned by one log. It is an interface so that tests can tear writes and fail syncs. Its {@code toString}
 * names it in messages.
 */
public interface Disk extends Closeable {
    List<String> list() throws IOException;

    File open(String name) throws IOException;

    /** An empty file, in place of any of that name. */
    File create(String name) throws IOException;

    void rename(String from, String to) throws IOException;

    void delete(String name) throws IOException;

    /** Makes the folder's names durable. A file's content has its own {@link File#sync}. */
    void sync() throws IOException;

    long freeBytes() throws IOException;

    /** An open file, for one thread at a time. */
    interface File extends Closeable {
        long size() throws IOException;

        /** Fills {@code bytes} from {@code from} up to {@code to}. */
        void read(long offset, byte[] bytes, int from, int to) throws IOException;

        void write(long offset, byte[] bytes, int from, int to) throws IOException;

        void truncate(long size) throws IOException;

        void sync() throws IOException;
    }
}
