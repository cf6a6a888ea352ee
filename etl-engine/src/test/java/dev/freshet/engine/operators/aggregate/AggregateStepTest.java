package dev.freshet.engine.operators.aggregate;

import static dev.freshet.engine.Scenario.delete;
import static dev.freshet.engine.Scenario.insert;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.Results;
import dev.freshet.engine.Scenario;
import dev.freshet.records.block.Reject;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AggregateStepTest {
    private static final String NINES = "9".repeat(38);

    private static Scenario readings(String type, String aggregate) {
        return Scenario.of("""
                sources:
                  r: {key: [id], columns: {id: int, site: text, level: '%s'}}
                steps:
                  totals: {from: r, aggregate: %s}
                tables:
                  out: {from: totals}
                """.formatted(type, aggregate));
    }

    @Test
    void aSumReturnsToNullAndAGroupLeavesWithItsLastRow() {
        Results results = readings(
                        "int",
                        "{by: [site], values: {n: count(*), known: count(level), total: sum(level), mean: avg(level)}}")
                .together(insert("r", 1, "a", 9), insert("r", 2, "a"), insert("r", 3, "b", 5))
                .together(insert("r", 4, "c", 1), insert("r", 5, "c", 1))
                .together(delete("r", 1), insert("r", 3, "c", 0))
                .run();
        assertThat(results.table("out")).containsExactlyInAnyOrder("a|1|0|NULL|NULL", "c|3|3|2|0.666667");
    }

    @Test
    void nullIsOneGroupAndTextComparesExactly() {
        Results results = readings("int", "{by: [site], values: {total: sum(level)}}")
                .together(insert("r", 1, null, 4), insert("r", 2, "a ", 1), insert("r", 3, "A", 2))
                .together(insert("r", 4, null, 6), insert("r", 5, "a", 3), insert("r", 6, "", 7))
                .run();
        assertThat(results.table("out")).containsExactlyInAnyOrder("NULL|10", "a |1", "A|2", "a|3", "|7");
    }

    @Test
    void aPositionGivesOneNetChangeAGroupAndNoneWhereResultsStay() {
        Results results = readings("int", "{by: [site], values: {total: sum(level)}}")
                .together(insert("r", 1, "a", 1), insert("r", 2, "a", 2), insert("r", 3, "b", 5))
                .together(insert("r", 4, "a", 0), insert("r", 5, "c", 1), delete("r", 5), insert("r", 3, "b", 6))
                .run();
        assertThat(results.changes("out")).containsExactly("+a|3", "+b|5", "-b|5", "+b|6");
    }

    @Test
    void aGrandTotalHasOneRowFromTheFirstPositionOn() {
        Results results = readings("int", "{by: [], values: {n: count(*), total: sum(level)}}")
                .each(delete("r", 1), insert("r", 1, "a", 2), delete("r", 1), delete("r", 1))
                .run();
        assertThat(results.changes("out")).containsExactly("+0|NULL", "-0|NULL", "+1|2", "-1|2", "+0|NULL");
    }

    @Test
    void sumsKeepEveryDigit() {
        Scenario wide = readings("decimal(30,2)", "{values: {total: sum(level), mean: avg(level)}}")
                .together(insert("r", 1, "a", "12345678901234567.89"), insert("r", 2, "a", "99999999999999999999.01"))
                .each(insert("r", 3, "a", "-777777777777777777777.77"), delete("r", 3));
        assertThat(wide.run().table("out")).containsExactly("100012345678901234566.90|50006172839450617283.450000");
        Scenario longs = readings("bigint", "{values: {total: sum(level)}}")
                .together(insert("r", 1, "a", Long.MAX_VALUE), insert("r", 2, "a", Long.MAX_VALUE))
                .each(insert("r", 3, "a", Long.MIN_VALUE), insert("r", 4, "a", Long.MAX_VALUE), delete("r", 3));
        assertThat(longs.run().table("out")).containsExactly("27670116110564327421");
    }

    @Test
    void aGroupWhoseSumOverflowsIsRejectedUntilItFitsAgain() {
        Results results = readings("decimal(38,0)", "{by: [site], values: {total: sum(level)}}")
                .each(insert("r", 1, "a", NINES), insert("r", 2, "a", 1), delete("r", 1))
                .run();
        assertThat(results.changes("out")).containsExactly("+a|" + NINES, "-a|" + NINES, "+a|1");
        assertThat(results.rejects()).extracting(Reject::row).containsExactly("{\"site\":\"a\"}");
        assertThat(results.rejects().get(0).reason()).startsWith("total: ").contains("too large");
    }

    @Test
    void aRowWhoseArgumentFailsCountsNowhereAndItsRetractionChangesNothing() {
        Results results = readings("int", "{values: {n: count(*), total: sum(6 / level)}}")
                .each(insert("r", 1, "a", 2), insert("r", 2, "a", 0), delete("r", 2))
                .run();
        assertThat(results.changes("out")).containsExactly("+1|3.000000");
        assertThat(results.rejects()).extracting(Reject::origin).containsExactly("r.csv:2");
    }

    @Test
    void aSumOfQuotientsIsRoundedOnlyAtTheEnd() {
        Results results = readings("int", "{values: {total: sum(1 / level), n: count(*), constant: sum(2 / 3)}}")
                .together(insert("r", 1, "a", 3), insert("r", 2, "a", 3), insert("r", 3, "a", 3))
                .together(insert("r", 4, "a"), insert("r", 5, "a", 0), insert("r", 3, "a", -3), delete("r", 2))
                .run();
        assertThat(results.changes("out"))
                .containsExactly("+1.000000|3|2.000000", "-1.000000|3|2.000000", "+0.000000|3|2.000000");
        assertThat(results.rejects()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"5, 0", "12, 2", "18, 0", "18, 9", "30, 4"})
    void sumsAndMeansOfQuotientsEqualThoseOfPreciseOnes(int digits, int places) {
        Random random = new Random(digits + places);
        Scenario scenario = readings(
                "decimal(" + digits + "," + places + ")", "{values: {total: sum(level / id), mean: avg(level / id)}}");
        Map<Integer, BigDecimal> quotients = new HashMap<>();
        for (int change = 0; change < 300; change++) {
            int id = 1 + random.nextInt(100);
            BigInteger unscaled = new BigInteger(3 * digits, random);
            BigDecimal level = new BigDecimal(random.nextBoolean() ? unscaled : unscaled.negate(), places);
            scenario = scenario.each(insert("r", id, "a", level.toPlainString()));
            quotients.put(id, level.divide(BigDecimal.valueOf(id), 40, RoundingMode.HALF_UP));
        }
        BigDecimal total = quotients.values().stream().reduce(BigDecimal.ZERO, BigDecimal::add);
        int shown = Math.max(6, places);
        assertThat(scenario.run().table("out"))
                .containsExactly(total.setScale(shown, RoundingMode.HALF_UP) + "|"
                        + total.divide(BigDecimal.valueOf(quotients.size()), shown, RoundingMode.HALF_UP));
    }

    @Test
    void aSumOfDoublesDoesNotDrift() {
        Results results = readings("double", "{values: {total: sum(level), mean: avg(level)}}")
                .each(insert("r", 1, "a", 0.1), insert("r", 2, "a", 1e300), insert("r", 3, "a", -4.9e-324))
                .each(insert("r", 4, "a", 0.4), delete("r", 2), delete("r", 3))
                .run();
        assertThat(results.table("out")).containsExactly("0.5|0.25");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int           | -7                    | -1    | 0     | 300
            double        | -2.5                  | -0.5  | 0.25  | 7.5
            decimal(30,1) | -99999999999999999999.5 | -1.0  | 2.0   | 99999999999999999999.5
            text          | a                     | ab    | b     | é
            date          | 1066-10-14            | 1969-12-31 | 1970-01-01 | 2026-03-02
            """)
    void theNextValueFollowsAnExtremeThatIsTakenBack(String type, String a, String b, String c, String d) {
        Results results = readings(type, "{values: {low: min(level), high: max(level)}}")
                .together(insert("r", 1, "s", c), insert("r", 2, "s", a), insert("r", 3, "s", d))
                .together(insert("r", 4, "s", b), insert("r", 5, "s", d), insert("r", 6, "s"))
                .each(delete("r", 3), delete("r", 2), delete("r", 5), delete("r", 1), delete("r", 4))
                .run();
        assertThat(results.changes("out"))
                .filteredOn(change -> change.startsWith("+"))
                .containsExactly(
                        "+" + a + "|" + d, "+" + b + "|" + d, "+" + b + "|" + c, "+" + b + "|" + b, "+NULL|NULL");
    }

    @Test
    void aDistinctValueCountsUntilItsLastCopyLeaves() {
        Results results = readings("int", "{values: {n: count(distinct level), total: sum(distinct level)}}")
                .together(insert("r", 1, "a", 5), insert("r", 2, "a", 5), insert("r", 3, "a", 2), insert("r", 4))
                .each(delete("r", 1), delete("r", 2))
                .run();
        assertThat(results.changes("out")).containsExactly("+2|7", "-2|7", "+1|2");
    }
}
