package dev.freshet.engine.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.Scenario;
import dev.freshet.engine.logical.LogicalPlan;
import dev.freshet.pipeline.sections.Pipeline;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingOrderTest {
    private static Pipeline pipeline(String step) {
        return Scenario.pipeline("""
                sources:
                  l: {key: [a], columns: {a: int, b: int}}
                  r: {key: [x, y], columns: {x: int, y: int, z: int}}
                steps: {s: {from: l, %s}}
                tables: {t: {from: l}}
                """.formatted(step));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            join: {with: r, match: {a: x, b: y}, kind: left}  | join: {kind: left, match: {b: y, a: x}, with: r}  | true
            join: {with: r, match: {a: x}}            | join: {match: {a: x}, algorithm: sort-merge, with: r}     | true
            lookup: {in: r, match: {a: x, b: y}, take: z}     | lookup: {take: z, match: {b: y, a: x}, in: r}     | true
            foreign_key: {in: r, match: {a: x, b: y}}         | foreign_key: {match: {b: y, a: x}, in: r}         | true
            dimension: {surrogate_key: k, history: [b]}       | dimension: {history: [b], surrogate_key: k}       | true
            surrogate_key: {column: k, of: [b]}               | surrogate_key: {of: [b], column: k}               | true
            unpivot: {columns: [b], name: n, value: v}        | unpivot: {value: v, name: n, columns: [b]}        | true
            rename: {a: c, b: d}                              | rename: {b: d, a: c}                              | true
            join: {with: r, match: {a: x, b: y}}              | join: {match: {b: x, a: y}, with: r}              | false
            switch: {when: {p: a > 1, q: b > 1}}              | switch: {when: {q: b > 1, p: a > 1}}              | false
            derive: {p: a + 1, q: b + 1}                      | derive: {q: b + 1, p: a + 1}                      | false
            """)
    void anotherOrderOfKeysIsAnEditOnlyWhereItHasAMeaning(String recorded, String edited, boolean same) {
        Plan before = Plan.of(pipeline(recorded));
        Plan after = Plan.following(
                LogicalPlan.parse(Path.of("test.yaml"), before.logical().text()), pipeline(edited));

        assertThat(after.fingerprints().equals(before.fingerprints())).isEqualTo(same);
    }
}
