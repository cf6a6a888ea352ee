package dev.freshet.records.block;

import java.util.Map;

/** A lasting sequence of blocks that is kept elsewhere, with how far each sender has come. For one thread. */
public interface BlockJournal {
    /** Each sender's last block, as of when the journal was opened. */
    Map<String, Bookmark> senders();

    /** Adds a block, which counts only once it is committed. */
    void append(byte[] block);

    /** Makes the blocks since the last commit and their senders' new bookmarks durable, all or none. */
    void commit(Map<String, Bookmark> moved);
}
