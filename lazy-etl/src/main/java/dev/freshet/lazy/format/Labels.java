package dev.freshet.lazy.format;

import java.util.List;

/** Numbers the text of records, such as their station and channel, which is the same for a great many of them. */
public interface Labels {
    /** The label of a record whose text columns have these values. */
    long of(List<String> texts);
}
