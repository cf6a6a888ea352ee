package dev.freshet.engine.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.Scenario;
import dev.freshet.engine.change.safety.HistoryGaps;
import dev.freshet.engine.change.safety.PlanChange;
import dev.freshet.engine.plan.Plan;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormerDefaultTest {
    private static final String SHARE = "s: {from: o, derive: {share: a / b * 100}}";

    private static Plan plan(String key, String steps, String tables) {
        return Scenario.plan("""
                timezone: Europe/Berlin
                sources:
                  o: {%s columns: {id: int, a: int, b: int, at: instant, local: timestamp}}
                  names: {key: [b], columns: {b: int, name: text}}
                steps: {%s}
                tables: {%s}
                """.formatted(key, steps, tables));
    }

    private static Optional<CorrectedDefaults> corrections(Plan plan) {
        return CorrectedDefaults.explaining(
                plan.with(FormerDefault.spellOutAll(plan.logical())).fingerprints(), plan);
    }

    private static List<String> commands(Plan plan) {
        return PlanChange.commands(corrections(plan).orElseThrow().former(), plan, HistoryGaps.NONE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            derive: {q: a / b}                                            |
            pivot: {value: max(a / b), for: id, in: [1, 2]}               |
            aggregate: {values: {q: sum(a / 100), r: sum(distinct a / b)}} |
            aggregate: {values: {q: avg(a / b)}}                          | QUOTIENTS
            pivot: {value: sum(a / b), for: id, in: [1, 2]}               | QUOTIENTS
            aggregate: {window: {time: at, size: 1h, lateness: 0s}}       |
            aggregate: {window: {time: local, size: 1d, lateness: 1h}}    |
            aggregate: {window: {time: at, size: 7d, lateness: 1h}}       | WINDOW_TIMEZONE
            aggregate: {window: {time: at, size: 1h}}                     | LATENESS
            aggregate: {values: {q: sum(a / b * 2)}}                      | QUOTIENTS
            pivot: {value: sum(a / b * 2), for: id, in: [1, 2]}           | QUOTIENTS
            filter: a / b > 1                                             | QUOTIENTS
            """)
    void onlyAStepWhoseResultsMayDifferIsTouched(String step, FormerDefault expected) {
        Optional<CorrectedDefaults> found = corrections(plan("", "s: {from: o, " + step + "}", "t: {from: s}"));
        assertThat(found.stream().flatMap(corrections -> corrections.steps().keySet().stream()))
                .isEqualTo(expected == null ? List.of() : List.of(expected));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            key: [id], | select: [id, share]               | {from: next}                 | false
            key: [id], | filter: a > 0                     | {from: next}                 | false
                       | filter: share > 0                 | {from: next}                 | false
            key: [id], | filter: share > 0                 | {from: next}                 | true
            key: [id], | filter: a / b > 1                 | {from: next}                 | true
                       | check: {large: share > 1}         | {from: next}                 | true
                       | distinct: [share]                 | {from: next}                 | true
            key: [id], | rename: {share: part}             | {from: next, key: [part]}    | true
            """)
    void aQuotientDriftsWhereItReachesStateOrDecidesWhatIsTakenBack(
            String key, String next, String table, boolean drifts) {
        Plan plan = plan(key == null ? "" : key, SHARE + ", next: {from: s, " + next + "}", "t: " + table);
        assertThat(corrections(plan).orElseThrow().wouldDrift()).isEqualTo(drifts);
    }

    @Test
    void rowsThatAreKeptNowhereTakeFilesOrStayAsTheyAre() {
        Plan plan = plan("", SHARE + ", total: {from: s, aggregate: {values: {n: sum(share)}}}", "t: {from: total}");
        assertThat(commands(plan))
                .containsExactly("freshet rebuild test.yaml t o=FILE", "freshet apply test.yaml --from-now");
    }

    @Test
    void aDimensionKeepsItsVersions() {
        Plan plan = plan("key: [id],", SHARE + ", d: {from: s, dimension: {surrogate_key: sk}}", "t: {from: d}");
        assertThat(commands(plan)).containsExactly("freshet apply test.yaml --from-now");
    }

    @Test
    void theRebuildIsWideEnoughForRejectedRowsToBeComputedAgain() {
        String counted = ", n: {from: l, aggregate: {values: {n: count(*)}}}";
        String tables = "t: {from: l}, u: {from: n}";
        String lookup = ", l: {from: s, lookup: {in: names, match: {b: b}, take: [name]}}";
        assertThat(commands(plan("key: [id],", SHARE + lookup + counted, tables)))
                .containsExactly("freshet rebuild test.yaml t u");
        assertThat(commands(plan("key: [id],", SHARE + ", l: {from: s, select: [id, share]}" + counted, tables)))
                .containsExactly("freshet rebuild test.yaml t");
    }
}
