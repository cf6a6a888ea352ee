package dev.freshet.engine.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.Scenario;
import dev.freshet.engine.change.safety.HistoryGaps;
import dev.freshet.engine.change.safety.PlanChange;
import dev.freshet.engine.plan.Plan;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FirstReleaseMigrationTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            distinct: [a, b]            | distinct: ["a, b"]               | {from: p}              | {from: q}
            lag: {by: [a, b], values: {x: a}} | lag: {by: ["a, b"], values: {x: a}} | {from: p}     | {from: q}
            filter: a > 0               | filter: a > 0                    | {from: p, key: [a, b]} | {from: q, key: ["a, b"]}
            """)
    void theTableBehindAWrongMergeMustBeRebuilt(String first, String second, String right, String wrong) {
        String yaml = """
                sources: {s: {key: [id], columns: {id: int, a: int, b: int, "a, b": int}}}
                steps: {p: {from: s, %s}, q: {from: s, %s}}
                tables: {all: {from: s}, right: %s, wrong: %s}
                """.formatted(first, second, right, wrong);

        Plan released = FirstReleaseMigration.recordedPlan(Path.of("test.yaml"), yaml + "name: test");

        assertThat(PlanChange.commands(released, Scenario.plan(yaml), HistoryGaps.NONE))
                .first()
                .isEqualTo("freshet rebuild test.yaml wrong");
    }
}
