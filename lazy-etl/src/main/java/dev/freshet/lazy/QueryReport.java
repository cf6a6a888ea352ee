package dev.freshet.lazy;

import dev.freshet.lazy.store.LazyStore;
import dev.freshet.lazy.store.QueryData.Touched;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What was done to answer a query.
 *
 * @param leftOut a line for each file that is damaged or foreign
 * @param probes the first phase: the queries on metadata that picked the records
 * @param streamed whether the query needed more than the cache holds, so that its misses were not kept
 * @param evicted how many files left the cache
 * @param log what was done, in order
 */
public record QueryReport(
        LazyStore.Changes changes,
        List<String> leftOut,
        List<String> probes,
        List<Touched> touched,
        boolean streamed,
        int evicted,
        long cachedBytes,
        Optional<Plans> plans,
        List<Step> log) {
    /** DuckDB's plans, with the data coming from all files, and from what was picked. */
    public record Plans(String before, String after) {}

    /** One step of the work, and how long it took. */
    public record Step(String what, Duration took) {}

    public long records() {
        return touched.stream().mapToLong(Touched::records).sum();
    }

    public long hits() {
        return touched.stream().mapToLong(Touched::hits).sum();
    }
}
