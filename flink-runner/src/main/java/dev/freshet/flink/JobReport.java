package dev.freshet.flink;

import java.io.Serializable;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The job's progress, as the committer knows it. It reaches whoever submitted the job as one of Flink's accumulators.
 *
 * @param notices the latest lines for the user, by their numbers
 * @param ready whether the committer has claimed the tables
 * @param ending present once all files are loaded
 */
record JobReport(
        NavigableMap<Long, String> notices,
        boolean ready,
        @Nullable Ending ending) implements Serializable {
    static final String NAME = "freshet";
    static final JobReport NOTHING = new JobReport(new TreeMap<>(), false, null);

    /**
     * What a run over files has come to.
     *
     * @param files a line for each
     * @param viewTrouble why a view fails, if one does
     */
    record Ending(
            List<String> files, long rejectedRows, @Nullable String viewTrouble) implements Serializable {}

    /** Flink's web pages show this. */
    @Override
    public String toString() {
        return ending != null
                ? "loaded"
                : !notices.isEmpty() ? notices.lastEntry().getValue() : ready ? "loading" : "starting";
    }
}
