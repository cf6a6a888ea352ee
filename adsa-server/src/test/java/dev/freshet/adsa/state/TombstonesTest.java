package dev.freshet.adsa.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.flow.Dataflow;
import dev.freshet.engine.flow.FlowOutlet;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.step.Moment;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.block.Op;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.rocksdb.PerfContext;
import org.rocksdb.PerfLevel;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** Steps that look for a first or a next row do a bounded amount of work for each delete, in whatever order those come. */
class TombstonesTest {
    private static final int ROWS = 2_000;
    /** So small that every scan reaches RocksDB, as those of a large state do. */
    private static final long CACHE_BYTES = 32 << 10;

    private static final Plan PLAN = Plan.of(Pipeline.parse(Path.of("test.yaml"), """
            name: test
            sources:
              rows: {key: [id], columns: {id: int, shop: int}}
              shops: {key: [no], columns: {no: int, shop: int}}
            steps:
              joined: {from: shops, join: {with: rows, match: {shop: shop}, kind: left}}
              pairs: {from: joined, aggregate: {values: {pairs: count(id)}}}
              found: {from: shops, lookup: {in: rows, match: {shop: shop}, take: [id], missing: keep}}
              extremes: {from: rows, aggregate: {by: [shop], values: {least: min(id), greatest: max(id)}}}
            tables:
              pairs: {from: pairs}
              found: {from: found}
              extremes: {from: extremes}
              latest: {from: rows, key: [shop]}
            """, Map.of()));

    enum Order {
        OLDEST_FIRST,
        NEWEST_FIRST,
        FROM_BOTH_ENDS,
        FROM_THE_MIDDLE,
        SHUFFLED
    }

    @TempDir
    Path folder;

    private final Deque<LogEntry> log = new ArrayDeque<>();

    @ParameterizedTest
    @EnumSource
    void deletingAllRowsOfOneValueAndThenUsingItAgainIsLinear(Order order) throws RocksDBException {
        log("shops", Op.INSERT, List.of(1));
        log("rows", Op.INSERT, IntStream.range(0, ROWS).boxed().toList());
        List<Integer> doomed = ids(order);
        for (int from = 0; from < ROWS; from += 10) {
            log("rows", Op.DELETE, doomed.subList(from, from + 10));
        }
        for (int id : doomed.subList(0, ROWS / 20)) {
            log("rows", Op.INSERT, List.of(id));
            log("shops", Op.INSERT, List.of(2));
            log("shops", Op.DELETE, List.of(2));
            log("rows", Op.DELETE, List.of(id));
        }

        // Walking through all earlier tombstones at each scan would skip about a thousand for each row.
        assertThat(tombstonesSkipped()).isBetween((long) ROWS, 100L * ROWS);
    }

    private static List<Integer> ids(Order order) {
        List<Integer> ids = new ArrayList<>(IntStream.range(0, ROWS).boxed().toList());
        Comparator<Integer> outwards = Comparator.comparing(id -> Math.abs(id - ROWS / 2));
        switch (order) {
            case OLDEST_FIRST -> ids.sort(Comparator.naturalOrder());
            case NEWEST_FIRST -> ids.sort(Comparator.reverseOrder());
            case FROM_BOTH_ENDS -> ids.sort(outwards.reversed());
            case FROM_THE_MIDDLE -> ids.sort(outwards);
            case SHUFFLED -> Collections.shuffle(ids, new Random(1));
        }
        return ids;
    }

    /** All rows belong to one shop. */
    private void log(String source, Op op, List<Integer> keys) {
        ChangesBuilder changes = new ChangesBuilder(
                source,
                source,
                PLAN.pipeline().source(source).orElseThrow().spec().schema());
        for (int key : keys) {
            changes.column(0).putLong(key);
            changes.column(1).putLong(7);
            changes.endRow(op, ChangesBuilder.UNKNOWN, ChangesBuilder.UNKNOWN);
        }
        log.add(new LogEntry(log.size() + 1L, 0, true, List.of(changes.build())));
    }

    /** RocksDB counts by thread, whichever database is asked, and the flow runs on this thread. */
    private long tombstonesSkipped() throws RocksDBException {
        try (RocksDB counter = RocksDB.open(folder.resolve("counter").toString());
                DiskStateStore store = new DiskStateStore(folder.resolve("store"), CACHE_BYTES);
                Dataflow flow =
                        new Dataflow(PLAN, PLAN.pipeline().engine(), store, 0, log::poll, group -> new Discarding())) {
            counter.setPerfLevel(PerfLevel.ENABLE_COUNT);
            PerfContext counts = counter.getPerfContext();
            counts.reset();
            flow.wake();
            while (flow.runTurn()) {
                flow.requireRunning();
            }
            assertThat(log).isEmpty();
            return counts.getInternalDeleteSkippedCount();
        }
    }

    private static final class Discarding implements FlowOutlet {
        @Override
        public void add(String table, RowPack rows) {}

        @Override
        public void reject(Reject reject) {
            throw new AssertionError(reject.reason());
        }

        @Override
        public void complete(Moment moment) {}
    }
}
