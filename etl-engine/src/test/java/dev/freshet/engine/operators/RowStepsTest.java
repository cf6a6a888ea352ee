package dev.freshet.engine.operators;

import static dev.freshet.engine.Scenario.delete;
import static dev.freshet.engine.Scenario.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.freshet.engine.Results;
import dev.freshet.engine.Scenario;
import dev.freshet.records.block.Reject;
import org.junit.jupiter.api.Test;

class RowStepsTest {
    private static Scenario orders(String step) {
        return Scenario.of("""
                sources:
                  orders: {key: [id], columns: {id: int, price: int, units: int}}
                steps:
                  step: {from: orders, %s}
                tables:
                  out: {from: step}
                """.formatted(step));
    }

    @Test
    void aKeyedSourceTakesBackTheRowThatItReplaces() {
        Results results = orders("select: [id, price]")
                .together(insert("orders", 1, 5), insert("orders", 2, 6), insert("orders", 1, 7), delete("orders", 9))
                .each(delete("orders", 2, 99), insert("orders", 2, 8))
                .run();
        assertThat(results.changes("out")).containsExactly("+1|5", "+2|6", "-1|5", "+1|7", "-2|6", "+2|8");
    }

    @Test
    void aFilterDropsFalseAndNullAndFollowsUpdates() {
        Results results = orders("filter: price > 5")
                .together(insert("orders", 1, 9), insert("orders", 2, 1), insert("orders", 3))
                .together(insert("orders", 1, 2), insert("orders", 2, 7))
                .run();
        assertThat(results.table("out")).containsExactly("2|7|NULL");
    }

    @Test
    void aRejectedUpdateTakesTheOldVersionWithItAndIsReportedOnce() {
        Results results = orders("check: {positive: price > 0}")
                .each(insert("orders", 1, 10), insert("orders", 1, -5, 2), insert("orders", 2), delete("orders", 1))
                .run();
        assertThat(results.table("out")).isEmpty();
        assertThat(results.rejects())
                .extracting(Reject::step, Reject::origin, Reject::row)
                .containsExactly(
                        tuple("step", "orders.csv:2", "{\"id\":1,\"price\":-5,\"units\":2}"),
                        tuple("step", "orders.csv:3", "{\"id\":2}"));
        assertThat(results.rejects().get(0).reason()).startsWith("positive: ").endsWith("is false");
    }

    @Test
    void deriveSeesTheInputsColumnsAndRejectsRowsThatFail() {
        Results results = orders("derive: {price: price * units, each: price / units}")
                .together(insert("orders", 1, 6, 4), insert("orders", 2, 6, 0))
                .run();
        assertThat(results.table("out")).containsExactly("1|24|4|1.500000");
        assertThat(results.rejects())
                .singleElement()
                .extracting(Reject::reason)
                .asString()
                .isEqualTo("each: division by zero");
    }

    @Test
    void aDerivedColumnThatNothingReadsStillRejects() {
        Results results =
                Scenario.of("""
                sources: {s: {columns: {a: int, b: int}}}
                steps:
                  divided: {from: s, derive: {c: a / b}}
                  narrow: {from: divided, select: [a]}
                tables: {out: {from: narrow}}
                """).together(insert("s", 1, 0), insert("s", 2, 1)).run();
        assertThat(results.table("out")).containsExactly("2");
    }

    @Test
    void renameCanSwapNamesAndTheKeyFollows() {
        Results results = orders("rename: {id: price, price: id}")
                .each(insert("orders", 1, 5), insert("orders", 2, 5))
                .run();
        assertThat(results.table("out")).containsExactly("1|5|NULL", "2|5|NULL");
    }

    @Test
    void systemColumnsShowOnlyWhenSelected() {
        Results results = orders("select: [id, _op, _source_time]")
                .each(insert("orders", 1), insert("orders", 1))
                .run();
        assertThat(results.table("out")).containsExactly("1|insert|2026-03-02T09:00:00Z");
    }

    @Test
    void aKeylessSourceRejectsDeletesAndMissingValues() {
        Results results = Scenario.of("sources: {s: {columns: {a: int not null}}}\ntables: {out: {from: s}}")
                .together(insert("s", 1), delete("s", 1), insert("s"))
                .run();
        assertThat(results.table("out")).containsExactly("1");
        assertThat(results.rejects())
                .extracting(Reject::reason)
                .containsExactly("source s has no key, so it takes no delete", "a: a value is required");
    }

    @Test
    void stepsThatNameOneSpaceShareNumbersEvenInAChain() {
        Results results = Scenario.of("""
                sources: {trips: {columns: {origin: text, destination: varchar(9)}}}
                steps:
                  a: {from: trips, surrogate_key: {column: from_sk, of: [origin], space: city}}
                  b: {from: a, surrogate_key: {column: to_sk, of: [destination], space: city}}
                  own: {from: b, surrogate_key: {column: own_sk, of: [destination]}}
                tables: {out: {from: own}}
                """)
                .together(insert("trips", "Oslo", "Rome"), insert("trips", "Bern", "Oslo"))
                .each(insert("trips", "Rome", null))
                .run();
        assertThat(results.table("out")).containsExactly("Oslo|Rome|1|3|1", "Bern|Oslo|2|1|2", "Rome|NULL|3|4|3");
    }

    @Test
    void rowsThatSwapATablesKeyBothSurvive() {
        Scenario users = Scenario.of("""
                sources: {users: {key: [id], columns: {id: int, email: text}}}
                tables: {out: {from: users, key: [email]}}
                """)
                .together(insert("users", 1, "a"), insert("users", 2, "b"))
                .together(insert("users", 1, "b"), insert("users", 2, "a"));
        assertThat(users.run().table("out")).containsExactlyInAnyOrder("1|b", "2|a");
        users.each(insert("users", 3, "a"));
        assertThat(users.run().table("out")).containsExactlyInAnyOrder("1|b", "3|a");
        users.each(delete("users", 3));
        assertThat(users.run().table("out")).containsExactlyInAnyOrder("1|b", "2|a");
    }
}
