package dev.freshet.engine.operators.lookup;

import static dev.freshet.engine.Scenario.delete;
import static dev.freshet.engine.Scenario.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.engine.Results;
import dev.freshet.engine.Scenario;
import dev.freshet.records.block.Reject;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LookupTest {
    private static final String SOURCES = """
            sources:
              customers: {key: [id], columns: {id: bigint not null, tier: text not null, changed: timestamp}}
              sales: {key: [id], columns: {id: int, buyer: int, sold: date, payer: int}}
            steps:
              versions: {from: customers, dimension: {surrogate_key: sk, time: changed, history: [tier]}}
            """;

    private static Scenario lookup(String settings) {
        return Scenario.of(SOURCES + """
                  found: {from: sales, lookup: {match: {buyer: id}, %s}}
                  members: {from: versions, select: [sk, id, tier, is_current]}
                tables: {out: {from: found}, members: {from: members}}
                """.formatted(settings));
    }

    private static Scenario.Change customer(int id, String tier, int day) {
        return insert("customers", id, tier, "2026-01-0" + day + "T00:00:00");
    }

    private static Scenario.Change gone(int id, int day) {
        return delete("customers", id, null, "2026-01-0" + day + "T00:00:00");
    }

    private static Scenario.Change sale(int id, int buyer, int day) {
        return insert("sales", id, buyer, "2026-01-0" + day);
    }

    /** Each sale's id and what it took. */
    private static List<String> taken(Results results) {
        return results.table("out").stream()
                .map(row -> row.replaceFirst("(\\|[^|]*){3}", ""))
                .sorted()
                .toList();
    }

    @Test
    void afterFutureTimesAreSupersededEachSaleFindsTheVersionOfItsDay() {
        Results results = lookup("in: versions, at: sold, take: [tier]")
                .each(customer(4, "a", 2), insert("customers", 4, "x", "2062-01-01T00:00:00"))
                .each(insert("customers", 4, "y", "2062-01-02T00:00:00"), customer(4, "b", 4), customer(4, "c", 6))
                .each(sale(1, 4, 1), sale(3, 4, 3), sale(4, 4, 4), sale(5, 4, 5), sale(6, 4, 6))
                .each(insert("sales", 7, 4, "2062-01-01"))
                .run();
        assertThat(taken(results)).containsExactly("1|a", "3|a", "4|b", "5|b", "6|c", "7|c");
    }

    private static Results salesOverAGap(String missing) {
        return lookup("in: versions, at: sold, take: [sk], missing: " + missing)
                .together(customer(4, "a", 2), customer(4, "b", 3), gone(4, 5), customer(4, "c", 7), gone(4, 8))
                .together(IntStream.rangeClosed(1, 8)
                        .mapToObj(day -> sale(day, 4, day))
                        .toArray(Scenario.Change[]::new))
                .each(insert("sales", 9, 4))
                .run();
    }

    @Test
    void aRowFindsTheVersionOfItsTimeOrTheFirstButNoneInAGapAfterADeleteOrAtNull() {
        Results results = salesOverAGap("reject");
        assertThat(taken(results)).containsExactly("1|1", "2|1", "3|2", "4|2", "7|3");
        assertThat(results.rejects())
                .extracting(Reject::reason)
                .containsExactly(
                        "no row of versions has id = 4 at 2026-01-05",
                        "no row of versions has id = 4 at 2026-01-06",
                        "no row of versions has id = 4 at 2026-01-08",
                        "no row of versions has id = 4 at NULL");
    }

    @Test
    void keepFillsNulls() {
        assertThat(taken(salesOverAGap("keep")))
                .containsExactly("1|1", "2|1", "3|2", "4|2", "5|NULL", "6|NULL", "7|3", "8|NULL", "9|NULL");
    }

    @Test
    void inferNeverGivesAMemberTwoCurrentRows() {
        Results results = salesOverAGap("infer");
        assertThat(taken(results)).containsExactly("1|1", "2|1", "3|2", "4|2", "5|3", "6|3", "7|3", "8|4");
        assertThat(results.table("members"))
                .filteredOn(row -> row.endsWith("true"))
                .containsExactly("4|4|NULL|true");
    }

    @Test
    void withoutATimeItTakesTheCurrentVersionEvenOfTheSamePosition() {
        Results results = lookup("in: versions, take: [sk, tier]")
                .together(sale(1, 4, 1), customer(4, "a", 2), customer(4, "b", 3))
                .each(gone(4, 4), sale(2, 4, 1))
                .run();
        assertThat(taken(results)).containsExactly("1|2|b");
        assertThat(results.rejects()).hasSize(1);
    }

    @Test
    void aRowGivesBackWhatItTookAndAnUpdateKeepsItUnlessItsMatchChanged() {
        Results results = lookup("in: customers, take: [tier]")
                .together(customer(1, "silver", 1), customer(2, "tin", 1), sale(1, 1, 1), sale(2, 1, 1), sale(4, 2, 1))
                .together(customer(1, "gold", 2), delete("sales", 1), sale(2, 1, 2), sale(3, 1, 2), sale(4, 1, 1))
                .run();
        assertThat(taken(results)).containsExactly("2|silver", "3|gold", "4|gold");
    }

    @Test
    void aDeletedSaleLeavesTheTierThatItWasCountedIn() {
        Results results = Scenario.of(SOURCES + """
                          found: {from: sales, lookup: {in: customers, match: {buyer: id}, take: [tier]}}
                          totals: {from: found, aggregate: {by: [tier], values: {ids: sum(id)}}}
                        tables: {out: {from: totals}}
                        """)
                .together(customer(1, "silver", 1), sale(10, 1, 1), sale(25, 1, 1))
                .together(customer(1, "gold", 2), delete("sales", 10), sale(25, 1, 2), sale(7, 1, 2))
                .run();
        assertThat(results.table("out")).containsExactlyInAnyOrder("silver|25", "gold|7");
    }

    @Test
    void anAggregateCanBeLookedUpAndItsUpdatesKeepWhatTheyTook() {
        Results results = Scenario.of(SOURCES + """
                          counts: {from: sales, aggregate: {by: [buyer], values: {sales: count(*)}}}
                          busy: {from: customers, lookup: {in: counts, match: {id: buyer}, take: [sales]}}
                          tiered: {from: counts, lookup: {in: busy, match: {buyer: id}, take: {tier: tier, sales: then}}}
                        tables: {out: {from: tiered}}
                        """)
                .together(sale(1, 1, 1), sale(2, 1, 1), sale(3, 2, 1), customer(1, "a", 1), customer(2, "a", 1))
                .together(customer(1, "b", 2), customer(2, "b", 2), sale(4, 1, 1), sale(5, 2, 1))
                .run();
        assertThat(results.table("out")).containsExactlyInAnyOrder("1|3|a|2", "2|2|a|1");
    }

    @Test
    void aDeleteAndAnInsertAreNoUpdate() {
        Results results = lookup("in: customers, take: [tier]")
                .together(customer(1, "silver", 1), sale(1, 1, 1))
                .together(customer(1, "gold", 2), delete("sales", 1), sale(1, 1, 1))
                .run();
        assertThat(taken(results)).containsExactly("1|gold");
    }

    @Test
    void anUpdateOfTheTimeLooksAgain() {
        Results results = lookup("in: versions, at: sold, take: [tier]")
                .each(
                        customer(1, "a", 1),
                        sale(1, 1, 5),
                        sale(2, 1, 5),
                        customer(1, "b", 2),
                        sale(1, 1, 5),
                        sale(2, 1, 6))
                .run();
        assertThat(taken(results)).containsExactly("1|a", "2|b");
    }

    @Test
    void aRejectedRowLooksAgainWhenUpdatedAndAKeptOneKeepsItsNulls() {
        Scenario.Change[] changes = {
            sale(1, 1, 1), sale(2, 1, 1), customer(1, "a", 1), sale(1, 1, 2), delete("sales", 2)
        };
        Results rejecting = lookup("in: customers, take: [tier]").each(changes).run();
        assertThat(taken(rejecting)).containsExactly("1|a");
        assertThat(rejecting.rejects()).hasSize(2);
        assertThat(taken(lookup("in: customers, take: [tier], missing: keep")
                        .each(changes)
                        .run()))
                .containsExactly("1|NULL");
    }

    @Test
    void equalRowsWithNoKeyEachGiveBackSomethingThatOneOfThemTook() {
        Results results = Scenario.of(SOURCES + """
                          bare: {from: sales, select: [buyer, payer]}
                          found: {from: bare, lookup: {in: customers, match: {buyer: id}, take: [tier]}}
                        tables: {out: {from: found, key: [tier]}}
                        """)
                .each(sale(1, 1, 1), customer(1, "a", 1), sale(2, 1, 1), customer(1, "b", 2), sale(3, 1, 1))
                .each(customer(1, "c", 3), insert("sales", 3, 1, null, 9), delete("sales", 2), delete("sales", 1))
                .run();
        assertThat(results.table("out")).containsExactly("1|9|b");
    }

    @Test
    void ofSeveralMatchingRowsTheLatestIsFound() {
        Results results = Scenario.of(SOURCES + """
                          found: {from: customers, lookup: {in: sales, match: {id: buyer}, take: {id: sale}}}
                          out: {from: found, select: [id, sale]}
                        tables: {out: {from: out}}
                        """)
                .each(sale(8, 1, 1), sale(7, 1, 1), customer(1, "a", 1))
                .each(sale(5, 2, 1), sale(6, 2, 1), delete("sales", 6), customer(2, "a", 1))
                .run();
        assertThat(results.table("out")).containsExactly("1|7", "2|5");
    }

    @Test
    void anInferredMemberKeepsItsKeyWhenTheRealOneComes() {
        Results results = lookup("in: versions, at: sold, take: [sk, tier], missing: infer")
                .together(sale(1, 7, 1), sale(2, 7, 2), customer(4, "a", 1), insert("sales", 5, null, "2026-01-01"))
                .each(customer(7, "b", 3), sale(3, 7, 1), customer(7, "c", 4))
                .run();
        assertThat(taken(results)).containsExactly("1|2|NULL", "2|2|NULL", "3|2|b");
        assertThat(results.changes("members"))
                .containsExactly(
                        "+1|4|a|true",
                        "+2|7|NULL|true",
                        "-2|7|NULL|true",
                        "+2|7|b|true",
                        "-2|7|b|true",
                        "+2|7|b|false",
                        "+3|7|c|true");
        assertThat(results.rejects()).extracting(Reject::origin).containsExactly("sales.csv:4");
    }

    @Test
    void twoLookupsInAChainInferIntoOneDimensionThatOtherStepsReadToo() {
        Results results = Scenario.of(SOURCES + """
                          known: {from: sales, lookup: {in: versions, match: {buyer: id}, take: [tier], missing: keep}}
                          checked: {from: sales, foreign_key: {in: versions, match: {payer: id}}}
                          shipped: {from: known, lookup: {in: versions, match: {buyer: id}, take: {sk: ship}, missing: infer}}
                          billed: {from: shipped, lookup: {in: versions, match: {payer: id}, take: {sk: bill}, missing: infer}}
                          members: {from: versions, select: [sk, id, tier]}
                        tables: {out: {from: billed}, members: {from: members}, checked: {from: checked}}
                        """)
                .together(insert("sales", 1, 7, null, 8), insert("sales", 2, 9, null, 7), customer(5, "a", 1))
                .together(insert("sales", 3, 8, null, 6), customer(9, "b", 1))
                .run();
        assertThat(taken(results)).containsExactly("1|NULL|2|4", "2|NULL|3|2", "3|NULL|4|5");
        assertThat(results.table("members"))
                .containsExactlyInAnyOrder("1|5|a", "2|7|NULL", "3|9|b", "4|8|NULL", "5|6|NULL");
        assertThat(results.rejects()).isEmpty();
    }

    @Test
    void aForeignKeyPassesNullAndChecksARowOnlyWhenItsColumnsArrive() {
        Results results = Scenario.of(SOURCES + """
                          checked: {from: sales, foreign_key: {in: versions, match: {buyer: id}}}
                          out: {from: checked, select: [id, buyer]}
                        tables: {out: {from: out}}
                        """)
                .each(
                        customer(4, "a", 1),
                        customer(4, "b", 2),
                        sale(1, 4, 1),
                        sale(2, 5, 1),
                        insert("sales", 3),
                        sale(5, 4, 1))
                .each(gone(4, 3), sale(1, 4, 2), sale(4, 4, 1), delete("sales", 2), sale(5, 6, 1))
                .run();
        assertThat(results.table("out")).containsExactlyInAnyOrder("1|4", "3|NULL");
        assertThat(results.rejects())
                .extracting(Reject::reason)
                .containsExactly(
                        "no row of versions has id = 5",
                        "no row of versions has id = 4",
                        "no row of versions has id = 6");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            in: versions, match: {buyer: id}, take: [id]                     | 6:70: two columns would be named "id"
            in: versions, match: {buyer: id}, take: []                       | 6:69: name at least one column
            in: versions, match: {buyer: id}, take: [teir]                   | 6:70: no column "teir" in versions
            in: versions, match: {buyer: id}, take: sk, at: payer            | 6:77: "payer" is of type int
            in: customers, match: {buyer: id}, take: tier, at: sold          | 6:80: customers has no valid_from
            in: customers, match: {buyer: id}, take: tier, missing: infer    | 6:85: members can be inferred only in a dimension
            in: versions, match: {buyer: sk}, take: tier, missing: infer     | 6:84: to infer a member, match just the key
            in: versions, match: {buyer: id}, take: sk, missing: drop        | 6:82: "drop" is not a choice
            """)
    void wrongSettingsAreRefusedWithTheirPlace(String settings, String message) {
        assertThatThrownBy(() -> Scenario.plan(
                        SOURCES + "  a: {from: sales, lookup: {" + settings + "}}\ntables: {t: {from: a}}"))
                .hasMessageStartingWith("test.yaml:" + message);
    }
}
