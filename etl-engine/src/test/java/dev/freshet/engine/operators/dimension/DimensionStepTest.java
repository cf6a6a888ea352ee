package dev.freshet.engine.operators.dimension;

import static dev.freshet.engine.Scenario.delete;
import static dev.freshet.engine.Scenario.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.engine.Results;
import dev.freshet.engine.Scenario;
import dev.freshet.records.block.Reject;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DimensionStepTest {
    private static final String SOURCES = """
            sources:
              customers: {key: [id], columns: {id: int not null, tier: text, city: text not null, on: date}}
              clicks: {columns: {page: text, is_current: boolean}}
            """;

    private static Scenario customers(String settings) {
        return Scenario.of(SOURCES + """
                steps: {versions: {from: customers, dimension: {surrogate_key: sk, %s}}}
                tables: {out: {from: versions}}
                """.formatted(settings));
    }

    private static Scenario.Change on(int day, String tier, String city) {
        return insert("customers", 4, tier, city, "2026-01-0" + day);
    }

    private static Scenario.Change goneOn(int day) {
        return delete("customers", 4, null, null, "2026-01-0" + day);
    }

    /** The rows in the order of their keys, with January's days as plain numbers. */
    private static List<String> rows(Results results) {
        return results.table("out").stream()
                .map(row -> row.replace("2026-01-0", ""))
                .sorted()
                .toList();
    }

    @Test
    void historyOpensVersionsAndOtherColumnsAreOverwrittenInAll() {
        Results results = customers("time: on, history: [tier]")
                .together(
                        on(1, "bronze", "Oslo"), on(2, "silver", "Oslo"), on(3, "silver", "Rome"), on(4, null, "Bern"))
                .run();
        assertThat(rows(results))
                .containsExactly(
                        "1|4|bronze|Bern|1|1|2|false", "2|4|silver|Bern|2|2|4|false", "3|4|NULL|Bern|4|4|NULL|true");
    }

    @Test
    void aChangeOfNothingButTheTimePutsOutNothing() {
        Results results = customers("time: on, history: [tier]")
                .each(on(1, "a", "Oslo"), on(2, "a", "Oslo"))
                .run();
        assertThat(results.changes("out")).hasSize(1);
    }

    @Test
    void ofEqualTimesTheLastWins() {
        Results results = customers("time: on, history: [tier], previous: [tier]")
                .each(on(1, "a", "Oslo"), on(1, "b", "Oslo"), on(2, "c", "Oslo"), on(2, "d", "Oslo"))
                .each(goneOn(3), on(3, "d", "Oslo"))
                .run();
        assertThat(rows(results)).containsExactly("1|4|b|Oslo|1|NULL|1|2|false", "2|4|d|Oslo|2|b|2|NULL|true");
    }

    @Test
    void anEarlierOrUnknownTimeIsRejectedAndLeavesNoTrace() {
        Results results = customers("time: on, history: [tier]")
                .each(on(2, "a", "Oslo"), on(4, "a", "Oslo"), on(3, "b", "Rome"), insert("customers", 4, "c", "Rome"))
                .each(on(5, "b", "Oslo"), on(1, "c", "Rome"), goneOn(7))
                .each(insert("customers", 5, "a", "Oslo"), delete("customers", 5))
                .run();
        assertThat(rows(results)).containsExactly("1|4|a|Oslo|2|2|5|false", "2|4|b|Oslo|5|5|7|false");
        assertThat(results.rejects())
                .extracting(Reject::origin)
                .containsExactly("customers.csv:3", "customers.csv:4", "customers.csv:6", "customers.csv:8");
        assertThat(results.rejects().get(0).reason())
                .isEqualTo("this change of 2026-01-03 is earlier than the member's latest change, of 2026-01-04");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aDeleteThatIsNotAfterTheLastChangeClosesAtTheSourceTime(int day) {
        Results results = customers("time: on")
                .each(on(2, "a", "Oslo"), on(3, "b", "Oslo"), goneOn(day))
                .run();
        assertThat(rows(results)).containsExactly("1|4|b|Oslo|2|2|2026-03-02|false");
        assertThat(results.rejects()).isEmpty();
    }

    @Test
    void aMemberThatReturnsWithAnOldTimeReturnsAtTheSourceTimeAndGoesOnChanging() {
        Results results = customers("time: on, history: [tier]")
                .each(on(2, "a", "Oslo"), goneOn(5))
                .each(on(2, "a", "Oslo"))
                .tickAfter(Duration.ofDays(1))
                .each(on(3, "b", "Oslo"), on(2, "late", "Oslo"))
                .run();
        assertThat(rows(results))
                .containsExactly(
                        "1|4|a|Oslo|2|2|5|false",
                        "2|4|a|Oslo|2|2026-03-02|2026-03-03|false",
                        "3|4|b|Oslo|3|2026-03-03|NULL|true");
        assertThat(results.rejects()).extracting(Reject::origin).containsExactly("customers.csv:5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"b", "mistyped"})
    void theNextChangeSupersedesATimeFarInTheFuture(String tier) {
        Results results = customers("time: on, history: [tier]")
                .each(on(1, "a", "Oslo"), insert("customers", 4, tier, "Oslo", "2062-01-02"))
                .each(on(2, "b", "Oslo"), on(3, "c", "Oslo"))
                .run();
        assertThat(rows(results))
                .containsExactly("1|4|a|Oslo|1|1|2|false", "2|4|b|Oslo|2|2|3|false", "3|4|c|Oslo|3|3|NULL|true");
        assertThat(results.rejects()).isEmpty();
    }

    @Test
    void aFutureTimeIsSupersededAlsoWhereItOpenedNoVersionOrTheFirstOrClosedOne() {
        Results results = customers("time: on, history: [tier]")
                .each(insert("customers", 4, "a", "Oslo", "9999-12-31"), on(1, "a", "Oslo"))
                .each(insert("customers", 4, "a", "Rome", "2062-01-02"), on(2, "b", "Rome"))
                .each(delete("customers", 4, null, null, "2062-01-03"), on(4, "c", "Rome"))
                .run();
        assertThat(rows(results))
                .containsExactly("1|4|a|Rome|1|1|2|false", "2|4|b|Rome|2|2|4|false", "3|4|c|Rome|4|4|NULL|true");
    }

    @Test
    void severalFutureVersionsKeepTheirKeysAndACorrectionNeverReachesIntoThePast() {
        Results results = customers("time: on, history: [tier]")
                .each(on(5, "a", "Oslo"), insert("customers", 4, "b", "Oslo", "2062-01-06"))
                .each(insert("customers", 4, "c", "Oslo", "2062-01-07"), on(1, "d", "Oslo"))
                .run();
        assertThat(rows(results))
                .containsExactly(
                        "1|4|a|Oslo|5|5|2026-03-02|false",
                        "2|4|b|Oslo|2062-01-06|2026-03-02|2026-03-02|false",
                        "3|4|d|Oslo|1|2026-03-02|NULL|true");
    }

    @Test
    void aChangeOnAClockThatWasAnHourFastKeepsItsVersionButLateChangesInAnotherZoneAreStillRejected() {
        Results results = Scenario.of("""
                        sources: {rows: {key: [id], columns: {id: int, tier: text, at: instant}}}
                        steps:
                          versions: {from: rows, dimension: {surrogate_key: sk, time: at, history: [tier]}}
                          shown: {from: versions, select: [sk, tier, valid_from, valid_to]}
                        tables: {out: {from: shown}}
                        """)
                .each(insert("rows", 1, "a", "2026-03-02T08:00:00Z"), insert("rows", 1, "b", "2026-03-02T10:00:00Z"))
                .each(insert("rows", 1, "late", "2026-03-02T09:30:00Z"), insert("rows", 1, "c", "2026-03-02T09:00:00Z"))
                .run();
        assertThat(rows(results))
                .map(row -> row.replace("2026-03-02T", "").replace(":00:00Z", ""))
                .containsExactly("1|a|08|09", "2|b|09|09", "3|c|09|NULL");
        assertThat(results.rejects()).extracting(Reject::origin).containsExactly("rows.csv:3");
    }

    @Test
    void anEarlySourceTimeOfADeleteWasRejectedBeforeTheUpgradeAndClosesAtTheLastChangeAfterIt() {
        Results results = customers("history: [tier]")
                .each(insert("customers", 4, "a", "Oslo"), insert("customers", 5, "a", "Oslo"))
                .tickAfter(Duration.ofSeconds(-5))
                .each(delete("customers", 4))
                .upgrade()
                .each(delete("customers", 5))
                .run();
        assertThat(rows(results))
                .containsExactly(
                        "1|4|a|Oslo|NULL|2026-03-02T09:00:00Z|NULL|true",
                        "2|5|a|Oslo|NULL|2026-03-02T09:00:00Z|2026-03-02T09:00:00Z|false");
        assertThat(results.rejects()).extracting(Reject::origin).containsExactly("customers.csv:3");
    }

    @Test
    void aSourceTimeThatStepsBackALittleIsNotLate() {
        Results results = customers("history: [tier]")
                .each(insert("customers", 4, "a", "Oslo"))
                .tickAfter(Duration.ofSeconds(-5))
                .each(insert("customers", 4, "b", "Oslo"))
                .run();
        assertThat(rows(results)).containsExactly("1|4|b|Oslo|NULL|2026-03-02T09:00:00Z|NULL|true");
        assertThat(results.rejects()).isEmpty();
    }

    @Test
    void aKeyThatReturnsOpensANewVersionAfterAGap() {
        Results results = customers("time: on, history: [tier]")
                .together(on(1, "a", "Oslo"), goneOn(2), on(5, "a", "Rome"))
                .run();
        assertThat(rows(results)).containsExactly("1|4|a|Rome|1|1|2|false", "2|4|a|Rome|5|5|NULL|true");
    }

    @Test
    void aDeleteWithNoTimeClosesAtTheSourceTimeAndSupersedesAFutureOneButNeverRunsBackwards() {
        Results results = customers("time: on")
                .each(on(1, "a", "Oslo"), insert("customers", 5, "a", "Oslo", "2030-01-01"))
                .each(insert("customers", 6, "a", "Oslo", "2026-03-03"))
                .each(delete("customers", 4), delete("customers", 5), delete("customers", 6))
                .run();
        assertThat(rows(results))
                .containsExactly(
                        "1|4|a|Oslo|1|1|2026-03-02|false",
                        "2|5|a|Oslo|2030-01-01|2026-03-02|2026-03-02|false",
                        "3|6|a|Oslo|2026-03-03|2026-03-03|2026-03-03|false");
    }

    @Test
    void aDeletesTimeIsFoundThroughARenameAndSoIsThatOfAnUpdateThatAFilterDrops() {
        Results results = Scenario.of(SOURCES + """
                        steps:
                          named: {from: customers, rename: {on: since}}
                          active: {from: named, filter: tier <> 'none'}
                          versions: {from: active, dimension: {surrogate_key: sk, time: since}}
                        tables: {out: {from: versions}}
                        """)
                .together(
                        insert("clicks", "home"),
                        on(1, "a", "Oslo"),
                        goneOn(2),
                        on(3, "a", "Oslo"),
                        on(4, "none", "Oslo"))
                .run();
        assertThat(rows(results)).containsExactly("1|4|a|Oslo|1|1|2|false", "2|4|a|Oslo|3|3|4|false");
    }

    @Test
    void withNoTimeGivenVersionsFollowTheSourceTime() {
        Results results = customers("history: [tier]")
                .each(insert("customers", 4, "a", "Oslo"))
                .tickAfter(Duration.ofHours(1))
                .each(insert("customers", 4, "b", "Oslo"))
                .tickAfter(Duration.ofHours(1))
                .each(delete("customers", 4))
                .run();
        assertThat(rows(results))
                .containsExactly(
                        "1|4|a|Oslo|NULL|2026-03-02T09:00:00Z|2026-03-02T10:00:00Z|false",
                        "2|4|b|Oslo|NULL|2026-03-02T10:00:00Z|2026-03-02T11:00:00Z|false");
    }

    @Test
    void previousHoldsTheValueBeforeTheLastChangeOfItsOwnColumn() {
        Results results = customers("time: on, previous: [city]")
                .each(on(1, "a", "Oslo"), on(2, "a", "Rome"), on(3, "a", "Bern"), on(4, "b", "Bern"))
                .run();
        assertThat(rows(results)).containsExactly("1|4|b|Bern|1|Rome|1|NULL|true");
    }

    @Test
    void previousStaysWithItsVersionOnlyForAColumnWithHistory() {
        Results results = customers("time: on, history: [tier], previous: [tier, city]")
                .each(on(1, "a", "Oslo"), on(2, "b", "Oslo"), on(3, "b", "Rome"), on(4, "c", "Rome"))
                .run();
        assertThat(rows(results))
                .containsExactly(
                        "1|4|a|Rome|1|NULL|Oslo|1|2|false",
                        "2|4|b|Rome|2|a|Oslo|2|4|false",
                        "3|4|c|Rome|4|b|Oslo|4|NULL|true");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            clicks,    dimension: {surrogate_key: sk}                         | 4:41: a dimension needs a key
            customers, dimension: {surrogate_key: id}                         | 4:57: the dimension would have two columns named "id"
            customers, dimension: {surrogate_key: valid_to}                   | 4:41: the dimension would have two columns
            customers, dimension: {surrogate_key: sk, time: tier}             | 4:67: "tier" is of type text
            customers, dimension: {surrogate_key: sk, history: [teir]}        | 4:71: no column "teir"
            customers, dimension: {surrogate_key: sk, history: [_op]}         | 4:71: only a column of the dimension
            customers, dimension: {history: [tier]}                           | 4:41: the key "surrogate_key" is missing
            """)
    void wrongSettingsAreRefusedWithTheirPlace(String step, String message) {
        assertThatThrownBy(() -> Scenario.plan(SOURCES + "steps: {a: {from: " + step + "}}\ntables: {t: {from: a}}"))
                .hasMessageStartingWith("test.yaml:" + message);
    }
}
