package dev.freshet.engine.operators.dimension;

import dev.freshet.records.pack.RowPack;
import java.util.List;
import java.util.function.Consumer;

/** A dimension's open versions. There should be one for each row of its input, and a rejected change breaks that. */
public interface CurrentVersions {
    /** The columns that tell members apart. */
    List<String> memberKey();

    /**
     * The columns in which an open version repeats its input's row. The time is not among them, because a version keeps
     * its first.
     */
    List<String> repeatedColumns();

    void forEachCurrent(Consumer<RowPack> sink);
}
