package dev.freshet.engine.operators.aggregate;

import static dev.freshet.engine.Scenario.delete;
import static dev.freshet.engine.Scenario.insert;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.Results;
import dev.freshet.engine.Scenario;
import dev.freshet.engine.flow.Flow;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.state.HeapStateStore;
import dev.freshet.pipeline.EngineSettings;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.block.Reject;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WindowTest {
    private static final Duration SECOND = Duration.ofSeconds(1);

    /** The table shows the minute and second at which each window starts, and its sum. */
    private static Scenario sales(String window) {
        return Scenario.of("""
                sources:
                  s: {key: [id], columns: {id: int, at: timestamp, n: int, note: text}}
                steps:
                  windows: {from: s, aggregate: {window: {time: at, %s}, values: {total: sum(n)}}}
                  named: {from: windows, derive: {start: 'substring(cast(window_start as text), 15, 5)'}}
                  short: {from: named, select: [start, total]}
                tables:
                  out: {from: short, key: [start]}
                """.formatted(window));
    }

    private static Scenario.Change sale(int id, String minuteAndSecond, int n) {
        return insert("s", id, "2020-01-01T00:" + minuteAndSecond, n);
    }

    private static Scenario quietFor(int seconds, Scenario scenario) {
        for (int tick = 0; tick <= seconds; tick++) {
            scenario.tickAfter(SECOND);
        }
        return scenario;
    }

    @Test
    void aTickerFindsPriceDropsAndWeightedPrices() {
        Results results = Scenario.of("""
                sources:
                  trades: {columns: {symbol: text, price: 'decimal(8,2)', shares: int, at: timestamp}}
                steps:
                  paired: {from: trades, lag: {by: [symbol], values: {last_price: price}}}
                  fell: {from: paired, filter: last_price - price > 0.05}
                  minutes:
                    from: trades
                    aggregate:
                      by: [symbol]
                      window: {time: at, size: 1m, lateness: 1h}
                      values: {turnover: sum(price * shares), shares: sum(shares)}
                  weighted: {from: minutes, derive: {vwap: turnover / shares}}
                tables: {drops: {from: fell}, vwap: {from: weighted}}
                """)
                .each(insert("trades", "A", "10.00", 100, "2026-03-02T09:30:01"))
                .each(insert("trades", "B", "5.00", 10, "2026-03-02T09:30:02"))
                .each(insert("trades", "A", "9.95", 200, "2026-03-02T09:30:59"))
                .each(insert("trades", "A", "9.89", 50, "2026-03-02T09:31:00"))
                .run();
        assertThat(results.table("drops")).containsExactly("A|9.89|50|2026-03-02T09:31:00|9.95");
        assertThat(results.table("vwap"))
                .containsExactlyInAnyOrder(
                        "A|2026-03-02T09:30:00|2026-03-02T09:31:00|2990.00|300|9.966667",
                        "B|2026-03-02T09:30:00|2026-03-02T09:31:00|50.00|10|5.000000",
                        "A|2026-03-02T09:31:00|2026-03-02T09:32:00|494.50|50|9.890000");
    }

    @Test
    void aWindowClosesAtTheVeryRowThatReachesItsEndPlusLateness() {
        Results results = sales("size: 1m, lateness: 10s")
                .together(
                        sale(1, "00:00", 1),
                        sale(2, "01:09.999999", 2),
                        sale(3, "00:59", 4),
                        sale(4, "01:10", 8),
                        sale(5, "00:59", 16),
                        insert("s", 6, null, 32))
                .run();
        assertThat(results.table("out")).containsExactly("00:00|5", "01:00|10");
        assertThat(results.rejects())
                .extracting(Reject::reason)
                .containsExactly(
                        "the window from 2020-01-01T00:00:00 to 2020-01-01T00:01:00 has closed; allow more lateness",
                        "at is NULL, so the row lies in no window");
    }

    @Test
    void aLateRowCountsInTheSlidingWindowsThatAreOpenAndIsReportedOnce() {
        Scenario late = sales("size: 3m, slide: 1m").each(sale(1, "12:00", 1), sale(2, "10:30", 2));
        Results results = late.run();
        assertThat(results.table("out")).containsExactlyInAnyOrder("10:00|3", "11:00|1", "12:00|1");
        assertThat(results.rejects())
                .singleElement()
                .extracting(Reject::reason)
                .asString()
                .contains("only in later");

        Results deleted = late.each(delete("s", 2)).run();
        assertThat(deleted.table("out")).containsExactlyInAnyOrder("10:00|1", "11:00|1", "12:00|1");
        assertThat(deleted.rejects()).hasSize(1);
    }

    @Test
    void aClosedWindowIsFinalAndEachChangeThatItMissesIsReportedOnce() {
        Results results = sales("size: 1m")
                .together(sale(1, "00:01", 1), sale(2, "00:02", 2), sale(3, "00:03", 4), sale(4, "00:04", 8))
                .each(sale(5, "01:00", 16))
                .together(
                        sale(1, "00:01", 99),
                        delete("s", 2),
                        sale(3, "01:03", 4),
                        insert("s", 4, "2020-01-01T00:00:04", 8, "only the note differs"),
                        delete("s", 1))
                .run();
        assertThat(results.table("out")).containsExactly("00:00|15", "01:00|20");
        assertThat(results.rejects()).extracting(Reject::origin).containsExactly("s.csv:6", "s.csv:7", "s.csv:8");
        assertThat(results.rejects().get(1).reason()).startsWith("this row was deleted or changed");
    }

    @Test
    void eachWindowSumsTheRowsThatWereCurrentWhenItClosed() {
        for (int seed = 0; seed < 20; seed++) {
            Random random = new Random(seed * 7919L);
            Scenario scenario = sales("size: 5s, slide: 2s, lateness: 3s");
            Map<Integer, Integer> secondById = new HashMap<>();
            Map<Integer, Integer> sumByStart = new HashMap<>();
            List<Scenario.Change> changes = new ArrayList<>();
            int clock = 0;
            for (int change = 0; change < 40; change++) {
                int id = 1 + random.nextInt(8);
                int second = 4 + change + random.nextInt(12);
                changes.add(sale(id, "00:" + twoDigits(second), id));
                // The old version is taken back before the new one's time closes anything.
                secondById.remove(id);
                sumOpenWindows(secondById, clock, sumByStart);
                secondById.put(id, second);
                clock = Math.max(clock, second);
                sumOpenWindows(secondById, clock, sumByStart);
                if (change % 5 == 4) {
                    scenario.together(changes.toArray(Scenario.Change[]::new));
                    changes.clear();
                }
            }
            assertThat(scenario.run().table("out"))
                    .as("seed %d", seed)
                    .containsExactlyInAnyOrderElementsOf(sumByStart.entrySet().stream()
                            .filter(window -> window.getValue() > 0)
                            .map(window -> "00:" + twoDigits(window.getKey()) + "|" + window.getValue())
                            .toList());
        }
    }

    private static void sumOpenWindows(Map<Integer, Integer> secondById, int clock, Map<Integer, Integer> sumByStart) {
        IntStream.iterate(0, start -> start < 60, start -> start + 2)
                .filter(start -> clock < start + 5 + 3)
                .forEach(start -> sumByStart.put(
                        start,
                        secondById.entrySet().stream()
                                .filter(row -> row.getValue() >= start && row.getValue() < start + 5)
                                .mapToInt(Map.Entry::getKey)
                                .sum()));
    }

    private static String twoDigits(int number) {
        return (number < 10 ? "0" : "") + number;
    }

    @Test
    void quietTimeThatTicksWitnessClosesWindows() {
        Scenario scenario = quietFor(9, sales("size: 1m").each(sale(1, "00:50", 1)));
        quietFor(10, scenario.each(sale(2, "00:10", 2))).each(sale(3, "00:55", 4));
        Results results = scenario.run();
        assertThat(results.table("out")).containsExactly("00:00|3");
        assertThat(results.rejects()).extracting(Reject::origin).containsExactly("s.csv:3");
    }

    @Test
    void aWallClockThatIsAheadOrJumpsClosesNothing() {
        Results results = quietFor(99, sales("size: 1m"))
                .each(sale(1, "00:50", 1))
                .tickAfter(SECOND)
                .tickAfter(Duration.ofDays(7))
                .tickAfter(Duration.ofDays(-1))
                .tickAfter(SECOND)
                .each(sale(2, "00:51", 2))
                .run();
        assertThat(results.table("out")).containsExactly("00:00|3");
    }

    @Test
    void windowsAreAlignedBefore1970AndEndWithTheCalendar() {
        Results results = Scenario.of("""
                sources: {s: {columns: {day: date}}}
                steps: {w: {from: s, aggregate: {window: {time: day, size: 3d, slide: 2d}, values: {n: count(*)}}}}
                tables: {out: {from: w}}
                """)
                .each(insert("s", "1969-12-30"), insert("s", "9999-12-31"), insert("s", "1969-12-31"))
                .run();
        assertThat(results.table("out"))
                .containsExactly(
                        "1969-12-28T00:00:00|1969-12-31T00:00:00|1", "1969-12-30T00:00:00|1970-01-02T00:00:00|2");
        assertThat(results.rejects()).extracting(Reject::origin).containsExactly("s.csv:2");
    }

    @Test
    void theStateOfClosedWindowsIsDropped() throws InterruptedException {
        Plan plan = Scenario.plan("""
                sources: {s: {columns: {id: int, at: timestamp, n: int}}}
                steps:
                  w: {from: s, aggregate: {by: [n], window: {time: at, size: 1m}, values: {ids: count(distinct id)}}}
                tables: {out: {from: w}}
                """);
        Scenario busy = new Scenario(plan);
        for (int id = 0; id < 50; id++) {
            busy.each(sale(id, "0" + id / 10 + ":00", id % 7));
        }
        long afterManyWindows = stateBytes(plan, busy.each(sale(1, "59:00", 1)));
        assertThat(afterManyWindows).isEqualTo(stateBytes(plan, new Scenario(plan).each(sale(1, "59:00", 1))));
    }

    private static long stateBytes(Plan plan, Scenario scenario) throws InterruptedException {
        HeapStateStore store = new HeapStateStore();
        Queue<LogEntry> entries = new ArrayDeque<>(scenario.log());
        EngineSettings settings = Scenario.settings(EngineSettings.Policy.ROUND_ROBIN, 1, 2, 1 << 20);
        try (Flow flow = new Flow(plan, settings, store, 0, entries::poll, new Results(plan)::outlet).start()) {
            flow.drain();
        }
        return store.sizeInBytes();
    }
}
