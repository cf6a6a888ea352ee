package dev.freshet.engine.logical;

import static dev.freshet.engine.Scenario.insert;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.Results;
import dev.freshet.engine.Scenario;
import dev.freshet.engine.plan.Plan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FingerprintTest {
    private static final String SOURCES = """
            timezone: Europe/Berlin
            sources:
              l: {key: [id], columns: {id: int, a: int, b: int, "a, b": int, "a, y=b": int, at: instant}}
              r: {key: [x, y], columns: {x: int, y: int, z: int}}
            """;

    private static Plan twoSteps(String one, String other) {
        return Scenario.plan(SOURCES + """
                steps: {one: {from: l, %s}, other: {from: l, %s}}
                tables: {one: {from: one}, other: {from: other}}
                """.formatted(one, other));
    }

    private static Plan oneStep(String step) {
        return Scenario.plan(SOURCES + "steps: {s: {from: l, " + step + "}}\ntables: {t: {from: s}}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            aggregate: {by: [a, b]}                          | aggregate: {by: ["a, b"]}
            aggregate: {values: {m: count(*), n: count(*)}}  | aggregate: {values: {"m: count(*), n": count(*)}}
            distinct: [a, b]                                 | distinct: ["a, b"]
            pivot: {by: [a, b], value: count(*), for: id, in: [1]} | pivot: {by: ["a, b"], value: count(*), for: id, in: [1]}
            unique: [a, b]                                   | unique: ["a, b"]
            lag: {by: [a, b], values: {x: a}}                | lag: {by: ["a, b"], values: {x: a}}
            lag: {values: {x: a, y: b}}                      | lag: {values: {x: "a, y=b"}}
            derive: {p: a, q: b}                             | derive: {"p: a, q": b}
            check: {p: a > 0, q: b > 0}                      | check: {"p: a > 0, q": b > 0}
            surrogate_key: {column: k, of: [a, b]}           | surrogate_key: {column: k, of: [b, a]}
            """)
    void stepsThatDifferAreNeverTakenForOneAnother(String one, String other) {
        assertThat(twoSteps(one, other).nodes()).hasSize(4);
        assertThat(oneStep(one).fingerprints()).isNotEqualTo(oneStep(other).fingerprints());
    }

    @Test
    void eachTableGetsTheRowsOfItsOwnGrouping() {
        Plan plan = twoSteps(
                "aggregate: {by: [a, b], values: {n: count(*)}}", "aggregate: {by: ['a, b'], values: {n: count(*)}}");

        Results results = new Scenario(plan)
                .each(insert("l", 1, 1, 1, 7, 0, null), insert("l", 2, 1, 2, 7, 0, null))
                .run();

        assertThat(results.table("one")).containsExactly("1|1|1", "1|2|1");
        assertThat(results.table("other")).containsExactly("7|2");
    }

    @Test
    void eachTableGetsTheLatestRowsByItsOwnKey() {
        Plan plan = Scenario.plan(SOURCES + "tables: {one: {from: l, key: [a, b]}, other: {from: l, key: ['a, b']}}");

        Results results = new Scenario(plan)
                .each(insert("l", 1, 1, 1, 7, 0, null), insert("l", 2, 1, 1, 8, 0, null))
                .run();

        assertThat(results.table("one")).hasSize(1);
        assertThat(results.table("other")).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            filter: a>0 and UPPER('x')='X'             | filter: (A > 0) AND upper('x') = 'X'
            select: id                                 | select: [id]
            rename: {a: c, b: d}                       | rename: {b: d, a: c}
            join: {with: r, match: {a: x, b: y}}       | join: {kind: INNER, match: {a: x, b: y}, with: r, algorithm: hash}
            lookup: {in: r, match: {a: x}, take: [z]}  | lookup: {take: {z: z}, missing: reject, match: {a: x}, in: r}
            unpivot: {columns: [b], name: n, value: v} | unpivot: {value: v, name: n, columns: b, nulls: drop}
            lag: {values: {x: a}}                      | lag: {by: [], values: {x: a}}
            aggregate: {window: {time: at, size: 1d}}  | aggregate: {window: {time: at, size: 24h, slide: 1d, timezone: Europe/Berlin}}
            dimension: {surrogate_key: k}              | dimension: {history: [], time: _source_time, surrogate_key: k}
            """)
    void spellingPlaysNoPart(String one, String other) {
        assertThat(oneStep(one).fingerprints()).isEqualTo(oneStep(other).fingerprints());
        // Each dimension has members of its own.
        assertThat(twoSteps(one, other).nodes()).hasSize(one.startsWith("dimension") ? 4 : 3);
    }

    @Test
    void anotherOrderOfAMatchIsTheSameStepButAnotherLayoutOfItsState() {
        var one = oneStep("join: {with: r, match: {a: x, b: y}}").fingerprints();
        var other = oneStep("join: {with: r, match: {b: y, a: x}}").fingerprints();

        assertThat(one.get("step s")).isEqualTo(other.get("step s"));
        assertThat(one.get("what s stores")).isNotEqualTo(other.get("what s stores"));
    }
}
