package dev.freshet.engine.operators;

import static dev.freshet.engine.Scenario.delete;
import static dev.freshet.engine.Scenario.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.freshet.engine.Results;
import dev.freshet.engine.Scenario;
import dev.freshet.pipeline.PipelineException;
import dev.freshet.records.block.Reject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TemplateStepsTest {
    private static final String SOURCES = """
            sources:
              k: {key: [id], columns: {id: int, tag: text, n: int}}
              a: {columns: {id: int not null, tag: varchar(3), n: 'decimal(5,1)'}}
              b: {columns: {n: bigint, id: int, tag: text}}
            """;

    private static Scenario steps(String steps, String tables) {
        return Scenario.of(SOURCES + "steps: {" + steps + "}\ntables: {" + tables + "}");
    }

    private static Scenario step(String settings) {
        return steps("s: {" + settings + "}", "out: {from: s}");
    }

    @Test
    void aUnionMatchesColumnsByNameAndWidensThem() {
        Results results = step("from: [a, b], union: all")
                .together(insert("b", Long.MAX_VALUE, null, "long"), insert("a", 1, "x", "0.5"))
                .run();
        assertThat(results.table("out")).containsExactly("1|x|0.5", "NULL|long|9223372036854775807.0");
    }

    @Test
    void aUnionOfChangingRowsTakesThemBackUnderATableKey() {
        Results results = steps("s: {from: [k, b], union: all}", "out: {from: s, key: [id]}")
                .each(
                        insert("k", 1, "x", 5),
                        insert("b", 7, 2, "y"),
                        insert("k", 1, "x", 6),
                        insert("k", 3),
                        delete("k", 3))
                .run();
        assertThat(results.table("out")).containsExactly("2|y|7", "1|x|6");
    }

    @Test
    void aSwitchRoutesEachRowToItsFirstTrueBranchAndFollowsUpdates() {
        Results results = steps(
                        "s: {from: k, switch: {when: {zero: n = 0, small: 10 / n > 1}, default: rest}}",
                        "zero: {from: s.zero}, small: {from: s.small}, rest: {from: s.rest}")
                .together(insert("k", 1, "x", 0), insert("k", 2, "x", 1), insert("k", 3, "x"), insert("k", 4, "x", 2))
                .each(insert("k", 2, "x", 50))
                .run();
        assertThat(results.table("zero")).containsExactly("1|x|0");
        assertThat(results.table("small")).containsExactly("4|x|2");
        assertThat(results.table("rest")).containsExactly("3|x|NULL", "2|x|50");
        assertThat(results.rejects()).isEmpty();
    }

    @Test
    void aSwitchRejectsAFailingRowOnceAndDropsRowsWithNoBranch() {
        Results results = steps(
                        "s: {from: k, switch: {when: {up: 10 / n > 0, down: n < 0}}}",
                        "up: {from: s.up}, down: {from: s.down}")
                .together(insert("k", 1, "x", 0), insert("k", 2, "x", -1), insert("k", 3, "x"))
                .run();
        assertThat(results.table("up")).isEmpty();
        assertThat(results.table("down")).containsExactly("2|x|-1");
        assertThat(results.rejects()).extracting(Reject::step, Reject::origin).containsExactly(tuple("s", "k.csv:1"));
    }

    @Test
    void uniqueKeepsTheFirstRowAndLetsNullsPass() {
        Results results = step("from: a, unique: [tag]")
                .together(insert("a", 1, "x"), insert("a", 2, "x"), insert("a", 3), insert("a", 4))
                .each(insert("a", 1, "x"))
                .run();
        assertThat(results.table("out")).containsExactly("1|x|NULL", "3|NULL|NULL", "4|NULL|NULL");
        assertThat(results.rejects()).extracting(Reject::origin).containsExactly("a.csv:2", "a.csv:5");
        assertThat(results.rejects().get(0).reason()).isEqualTo("another row has the same tag");
    }

    @Test
    void onlyTheHolderOfAUniqueValueCanFreeIt() {
        Results results = step("from: k, unique: [tag]")
                .each(insert("k", 1, "x", 1), insert("k", 2, "x", 2), insert("k", 1, "x", 3), delete("k", 2))
                .each(insert("k", 3, "x", 4), insert("k", 1, "y", 5), insert("k", 3, "x", 6))
                .run();
        assertThat(results.changes("out")).containsExactly("+1|x|1", "-1|x|1", "+1|x|3", "-1|x|3", "+1|y|5", "+3|x|6");
        assertThat(results.rejects()).extracting(Reject::origin).containsExactly("k.csv:2", "k.csv:5");
    }

    @Test
    void aUniqueValueStaysWhileACopyOfItsRowDoes() {
        Scenario copies = steps(
                        "t: {from: k, select: [tag]}, s: {from: t, unique: [tag]}", "out: {from: s, key: [tag]}")
                .each(insert("k", 1, "x"), insert("k", 2, "x"), delete("k", 2));
        assertThat(copies.run().table("out")).containsExactly("x");
        assertThat(copies.each(delete("k", 1)).run().table("out")).isEmpty();
    }

    @Test
    void lagGivesTheValueOfTheGroupsPreviousRow() {
        Results results = step("from: a, lag: {by: [tag], values: {last: n}}")
                .together(insert("a", 1, "x", 1), insert("a", 2, null, 2), insert("a", 3, "x"))
                .each(insert("a", 4, null, 4), insert("a", 5, "x", 5))
                .run();
        assertThat(results.table("out"))
                .containsExactly("1|x|1.0|NULL", "2|NULL|2.0|NULL", "3|x|NULL|1.0", "4|NULL|4.0|2.0", "5|x|5.0|NULL");
    }

    @Test
    void lagCountsAnUpdateAsAnArrivalAndTakesBackWhatItGave() {
        Results results = step("from: k, lag: {by: [tag], values: {last: n}}")
                .each(insert("k", 1, "x", 1), insert("k", 2, "x", 2), insert("k", 2, "x", 3), delete("k", 1))
                .run();
        assertThat(results.changes("out"))
                .containsExactly("+1|x|1|NULL", "+2|x|2|1", "-2|x|2|1", "+2|x|3|2", "-1|x|1|NULL");
    }

    @Test
    void lagTakesBackWhatEachCopyOfARowWasGiven() {
        Results results = steps(
                        "t: {from: k, select: [n]}, l: {from: t, lag: {values: {last: n, unread: n}}},"
                                + "s: {from: l, aggregate: {by: [last], values: {rows: count(*)}}}",
                        "out: {from: s}")
                .each(insert("k", 1, "x", 7), insert("k", 2, "x", 8), insert("k", 3, "x", 7), insert("k", 4, "x", 7))
                .each(delete("k", 1), delete("k", 3), delete("k", 4))
                .run();
        assertThat(results.table("out")).containsExactly("7|1");
    }

    @Test
    void aDistinctRowStaysUntilItsLastCopyLeaves() {
        Results results = step("from: k, distinct: [tag]")
                .each(insert("k", 1, "x"), insert("k", 2, "x"), insert("k", 3), delete("k", 1), insert("k", 2))
                .run();
        assertThat(results.changes("out")).containsExactly("+x", "+NULL", "-x");
        Results all = step("from: b, distinct: all")
                .each(insert("b", 1, 1), insert("b", 1, 2), insert("b", 1, 1))
                .run();
        assertThat(all.changes("out")).containsExactly("+1|1|NULL", "+1|2|NULL");
    }

    @Test
    void aPivotHasAColumnForEachListedValue() {
        Results sums = step("from: k, pivot: {value: sum(n), for: tag, in: [x, \"it's\", z]}")
                .together(
                        insert("k", 1, "x", 1),
                        insert("k", 2, "it's", 2),
                        insert("k", 3, "x", 4),
                        insert("k", 4, "y", 8))
                .each(insert("k", 1, "it's", 1))
                .run();
        assertThat(sums.table("out")).containsExactly("4|3|NULL");
        Results counts = step("from: k, pivot: {by: [tag], value: count(*), for: n, in: {one: 1, two: 2}}")
                .together(insert("k", 1, "x", 1), insert("k", 2, "x", 1), insert("k", 3, "y", 2), insert("k", 4, "z"))
                .run();
        assertThat(counts.table("out")).containsExactly("x|2|0", "y|0|1", "z|0|0");
    }

    @Test
    void unpivotMakesARowOfEachColumnAndKeepsTheKey() {
        String doubled =
                "t: {from: k, derive: {m: id * 1.5}}, s: {from: t, unpivot: {columns: [n, m], name: what, value: v%s}}";
        Results dropped = steps(doubled.formatted(""), "out: {from: s}")
                .together(insert("k", 1, "x", 5), insert("k", 2, "y", 6), insert("k", 1, "x"))
                .run();
        assertThat(dropped.table("out")).containsExactly("2|y|n|6.0", "2|y|m|3.0", "1|x|m|1.5");
        Results kept = steps(doubled.formatted(", nulls: keep"), "out: {from: s}")
                .each(insert("k", 1, "x"))
                .run();
        assertThat(kept.table("out")).containsExactly("1|x|n|NULL", "1|x|m|1.5");
    }

    /** The mistake stands where the step has a caret. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            from: a, union: ^all                                        | a union needs several inputs
            from: [a, b], union: ^distinct                              | "distinct" is not a choice here
            from: [a, narrow], union: ^all                              | a has a column "tag" that narrow lacks
            from: [narrow, a], union: ^all                              | a has a column "tag" that narrow lacks
            from: [a, retyped], union: ^all                             | "tag" is of type varchar(3) in a but int in retyped
            from: a, switch: {when: ^{}}                                | give at least one branch
            from: a, switch: {when: {x: ^n}}                            | expected a condition
            from: a, switch: {when: {x: n > 0}, default: ^x}            | a branch is already named "x"
            from: ^routes, select: [id]                                 | routes has branches; read one of routes.high, routes.low
            from: ^routes.hihg, select: [id]                            | no branch "hihg" in routes; did you mean "high"?
            from: ^narrow.high, select: [id]                            | no branch "high" in narrow
            from: ^s.x, switch: {when: {x: true}}                       | these steps form a cycle
            from: a, unique: ^[]                                        | name at least one column
            from: a, distinct: [^tga]                                   | no column "tga" in a
            from: a, lag: {values: {^n: n}}                             | a already has a column "n"
            from: a, lag: {values: ^{}}                                 | give at least one column
            from: a, unpivot: {columns: [n, ^tag], name: x, value: y}   | "tag" is of type varchar(3) but "n"
            from: a, unpivot: {columns: [n], name: x, value: ^x}        | two columns would be named "x"
            from: a, pivot: {value: sum(n), for: id, in: [1, ^x]}       | id cannot have this value
            from: a, pivot: {value: sum(n), for: id, in: [1, ^1]}       | two columns would be named "1"
            from: a, pivot: {by: [id], value: sum(n), for: ^id, in: [1]} | "id" becomes columns
            from: a, aggregate: ^{by: []}                               | give columns to group by or values
            from: a, aggregate: {by: [id], values: {^id: count(*)}}     | two columns would be named "id"
            from: a, aggregate: {values: {x: sum(^m)}}                  | no column "m"
            from: a, aggregate: {values: {x: ^n + 1}}                   | expected one aggregate
            from: a, aggregate: {window: {time: ^n, size: 1m}}          | "n" is of type decimal(5,1)
            from: a, aggregate: {window: {time: _source_time, size: ^0s}}             | give a duration above zero
            from: a, aggregate: {window: {time: _source_time, size: 1m, slide: ^2m}}  | rows would fall between
            from: a, aggregate: {window: {time: _source_time, size: 1d, slide: ^1s}}  | a row would lie in more than 1440
            from: a, aggregate: {window: {time: _source_time, size: 1m, ^late: 1s}}   | unknown key "late"
            """)
    void aWrongSettingIsRefusedWithItsPlace(String step, String message) {
        String line = "  s: {" + step + "}";
        assertThatThrownBy(() -> Scenario.plan(SOURCES + "steps:\n" + line.replace("^", "") + """

                  narrow: {from: a, select: [id, n]}
                  retyped: {from: a, derive: {tag: id}}
                  routes: {from: a, switch: {when: {high: n > 9}, default: low}}
                tables: {out: {from: s}}
                """))
                .isInstanceOf(PipelineException.class)
                .hasMessageStartingWith("test.yaml:6:" + (line.indexOf('^') + 1) + ": " + message);
    }
}
