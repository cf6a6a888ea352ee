package dev.freshet.engine.operators.aggregate;

import static dev.freshet.engine.Scenario.delete;
import static dev.freshet.engine.Scenario.insert;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.Results;
import dev.freshet.engine.Scenario;
import dev.freshet.engine.flow.Dataflow;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.state.HeapStateStore;
import dev.freshet.pipeline.sections.EngineSettings;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.block.Reject;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WindowSpecTest {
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
        Scenario late = sales("size: 3m, slide: 1m, lateness: 0s").each(sale(1, "12:00", 1), sale(2, "10:30", 2));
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
        Results results = sales("size: 1m, lateness: 0s")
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
                    .containsExactlyInAnyOrderElementsOf(rows(sumByStart));
        }
    }

    private static List<String> rows(Map<Integer, Integer> sumByStart) {
        return sumByStart.entrySet().stream()
                .filter(window -> window.getValue() > 0)
                .map(window -> "00:" + twoDigits(window.getKey()) + "|" + window.getValue())
                .toList();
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
    void windowsWithNoLatenessEqualGroupByWhateverTheOrderOfChanges() {
        for (int seed = 0; seed < 5; seed++) {
            Random random = new Random(seed);
            Scenario scenario = sales("size: 5s, slide: 2s");
            Map<Integer, Integer> secondById = new HashMap<>();
            for (int change = 0; change < 30; change++) {
                int id = 1 + random.nextInt(8);
                if (random.nextInt(4) == 0) {
                    scenario.each(delete("s", id));
                    secondById.remove(id);
                } else {
                    secondById.put(id, 4 + random.nextInt(55));
                    scenario.each(sale(id, "00:" + twoDigits(secondById.get(id)), id));
                }
            }
            Map<Integer, Integer> sumByStart = new HashMap<>();
            sumOpenWindows(secondById, 0, sumByStart);
            Results results = scenario.run();
            assertThat(results.table("out")).as("seed %d", seed).containsExactlyInAnyOrderElementsOf(rows(sumByStart));
            assertThat(results.rejects()).isEmpty();
        }
    }

    @Test
    void aSenderThatIsDownForLongerThanTheLatenessLosesNoRow() {
        Scenario scenario = sales("size: 1m, lateness: 5s").each(sale(1, "00:50", 1));
        Results results = quietFor(30, scenario).each(sale(2, "00:51", 2)).run();
        assertThat(results.table("out")).containsExactly("00:00|3");
        assertThat(results.rejects()).isEmpty();
        assertThat(scenario.plan().needsClockTicks()).isFalse();
    }

    @Test
    void entriesOfTheFirstReleaseAreReplayedUnderItsClock() {
        Scenario scenario = quietFor(10, sales("size: 1m, lateness: 0s").each(sale(1, "00:50", 1)))
                .each(sale(2, "00:55", 2), sale(3, "01:00", 4))
                .upgrade();
        Results results = quietFor(61, scenario).each(sale(4, "01:01", 8)).run();
        assertThat(results.table("out")).containsExactly("00:00|1", "01:00|12");
        assertThat(results.rejects()).extracting(Reject::origin).containsExactly("s.csv:2");
    }

    @Test
    void aClockThatTheFirstReleaseLetRunAheadNamesTheRebuild() {
        Results results = sales("size: 1m, lateness: 0s")
                .each(insert("s", 1, "2206-01-01T00:00:00", 1))
                .upgrade()
                .each(sale(2, "01:00", 2))
                .run();
        assertThat(results.rejects().get(0).reason()).contains("a row of 2206-01-01T00:00:00", "freshet rebuild");
    }

    /** Rows are staged at 09:00 UTC on 2 March, which is 18:00 in Tokyo. */
    @ParameterizedTest
    @CsvSource({
        "instant,   2026-03-03T09:00:00Z, 2026-03-03T09:00:01Z, 2026-03-01T00:00:00Z",
        "timestamp, 2026-03-03T18:00:00,  2026-03-03T18:00:01,  2026-03-01T00:00:00",
        "date,      2026-03-03,           2026-03-04,           2026-03-01"
    })
    void onlyARowThatIsAtMostADayAheadMovesTheClock(String type, String believed, String stray, String earlier) {
        Plan plan = Scenario.plan("""
                timezone: Asia/Tokyo
                sources: {s: {key: [id], columns: {id: int, at: %s}}}
                steps: {w: {from: s, aggregate: {window: {time: at, size: 1h, lateness: 0s}, values: {n: count(*)}}}}
                tables: {out: {from: w}}
                """.formatted(type));
        assertThat(new Scenario(plan)
                        .each(insert("s", 1, believed), insert("s", 2, earlier))
                        .run()
                        .rejects())
                .hasSize(1);

        Scenario mistyped = new Scenario(plan).each(insert("s", 1, stray), insert("s", 2, earlier));
        assertThat(mistyped.run().table("out")).hasSize(2);
        // By now its time would be believed, but taking the row back says nothing of the time.
        Results corrected = mistyped.tickAfter(Duration.ofDays(5))
                .each(insert("s", 1, earlier))
                .run();
        assertThat(corrected.table("out")).singleElement().asString().endsWith("|2");
        assertThat(corrected.rejects()).isEmpty();
    }

    private static Scenario days(String zone, String window) {
        return Scenario.of("""
                timezone: %s
                sources: {s: {columns: {at: instant}}}
                steps: {w: {from: s, aggregate: {window: {time: at, %s}, values: {n: count(*)}}}}
                tables: {out: {from: w}}
                """.formatted(zone, window));
    }

    @ParameterizedTest
    @CsvSource({
        // Days of 23 and of 25 hours.
        "Europe/Berlin,     2025-03-29T23:00:00Z, 2025-03-30T22:00:00Z",
        "Europe/Berlin,     2025-10-25T22:00:00Z, 2025-10-26T23:00:00Z",
        "Asia/Kolkata,      1960-01-01T18:30:00Z, 1960-01-02T18:30:00Z",
        // Midnight is skipped; it comes twice; the clocks go back across it.
        "America/Santiago,  2025-09-07T04:00:00Z, 2025-09-08T03:00:00Z",
        "America/Havana,    2025-11-02T04:00:00Z, 2025-11-03T05:00:00Z",
        "America/Goose_Bay, 2010-11-07T03:00:00Z, 2010-11-08T04:00:00Z"
    })
    void aDayRunsFromMidnightToMidnightInThePipelinesZone(String zone, Instant start, Instant end) {
        Results results = days(zone, "size: 1d, lateness: 0s")
                .each(insert("s", start.plusSeconds(1_800)), insert("s", start))
                .each(insert("s", end.minusNanos(1_000)), insert("s", start))
                .each(insert("s", end), insert("s", start))
                .run();
        assertThat(results.table("out")).hasSize(2).contains(start + "|" + end + "|4");
        assertThat(results.rejects())
                .extracting(Reject::reason)
                .containsExactly("the window from " + start + " to " + end + " has closed; allow more lateness");
    }

    @Test
    void daysSlideByTheCalendarAndOtherWindowsStayInUtc() {
        Scenario.Change row = insert("s", "2025-03-30T12:00:00Z");
        assertThat(days("Europe/Berlin", "size: 2d, slide: 24h").each(row).run().table("out"))
                .containsExactly(
                        "2025-03-28T23:00:00Z|2025-03-30T22:00:00Z|1", "2025-03-29T23:00:00Z|2025-03-31T22:00:00Z|1");
        assertThat(days("Europe/Berlin", "size: 12h").each(row).run().table("out"))
                .containsExactly("2025-03-30T12:00:00Z|2025-03-31T00:00:00Z|1");
        assertThat(days("Europe/Berlin", "size: 1d, timezone: UTC")
                        .each(row)
                        .run()
                        .table("out"))
                .containsExactly("2025-03-30T00:00:00Z|2025-03-31T00:00:00Z|1");
        assertThat(days("Asia/Tokyo", "size: 1d")
                        .each(insert("s", "0001-01-01T00:00:00Z"))
                        .run()
                        .rejects())
                .hasSize(1);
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
                  w: {from: s, aggregate: {by: [n], window: {time: at, size: 1m, lateness: 0s}, values: {ids: count(distinct id)}}}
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
        try (Dataflow flow = new Dataflow(plan, settings, store, 0, entries::poll, new Results(plan)::outlet).start()) {
            flow.drain();
        }
        return store.sizeInBytes();
    }
}
