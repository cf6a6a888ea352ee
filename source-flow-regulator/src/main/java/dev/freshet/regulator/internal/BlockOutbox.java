package dev.freshet.regulator.internal;

import dev.freshet.records.block.Bookmark;

/** The blocks that a sender still holds, as its {@link BlockShipper} sees them. */
public interface BlockOutbox {
    /** Tells it where the staging area stands, before that is checked. One with no history of its own starts there. */
    default void meet(Bookmark staged) {}

    /** The sequence of the oldest block it holds; if it holds none, of the next. */
    long first();

    /** The newest block that may be sent. */
    Bookmark last();

    byte[] read(long sequence);

    /** Lets it forget the blocks through this one. */
    void staged(long sequence);

    /** What a user can do when this and the log do not fit together. */
    String remedy();
}
