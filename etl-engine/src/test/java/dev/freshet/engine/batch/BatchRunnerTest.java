package dev.freshet.engine.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.engine.Scenario;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanExplanation;
import dev.freshet.pipeline.sections.EngineSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchRunnerTest {
    private static final String SOURCES = """
            sources:
              a: {key: [id], columns: {id: int, k: int, x: text}}
              b: {key: [ref], columns: {ref: int, j: 'decimal(4,1)', y: double}}
              c: {columns: {id: int, k: int, x: text}}
            """;
    private static final String JOIN_AND_TOTALS = """
            steps:
              joined: {from: %s, join: {with: b, match: {k: j}, kind: %s, algorithm: %s}}
              copies: {from: joined, aggregate: {by: [id, k, x, ref, y], values: {n: count(*)}, algorithm: %4$s}}
              totals:
                from: a
                aggregate:
                  by: [k]
                  values: {n: count(distinct x), least: min(x), mean: avg(id)}
                  algorithm: %4$s
              total: {from: joined, aggregate: {values: {y: sum(y), most: max(k)}, algorithm: %4$s}}
            tables:
              copies: {from: copies}
              totals: {from: totals}
              total: {from: total}
              latest: {from: c, key: [k]}
            """;

    @TempDir
    Path folder;

    @ParameterizedTest(name = "{0} and {1}")
    @CsvSource({"hash, sort", "sort-merge, sort", "sort-merge, hash", "nested-loops, hybrid"})
    void everyAlgorithmGivesTheTablesThatTheServiceDoes(String join, String aggregate) throws InterruptedException {
        for (int seed = 0; seed < 12; seed++) {
            Random random = new Random(seed);
            Scenario scenario = Scenario.of(SOURCES
                    + JOIN_AND_TOTALS.formatted(
                            seed % 2 == 0 ? "a" : "c", seed % 4 < 2 ? "left" : "inner", join, aggregate));
            for (int i = 0; i < 1 + seed * 15; i++) {
                scenario.each(change(random));
            }
            EngineSettings settings = Scenario.settings(
                    List.of(EngineSettings.Policy.values()).get(seed % 3), 2, 1 + random.nextInt(9), 1 << 20);
            scenario.requireSameOffline(
                    scenario.run(settings), settings, 8_000L << (3 * (seed % 3)), folder, "seed " + seed);
        }
    }

    @Test
    void aGrandTotalOverNoInputIsOneRow() throws InterruptedException {
        for (String algorithm : List.of("hash", "sort", "hybrid")) {
            Scenario scenario = Scenario.of(SOURCES + JOIN_AND_TOTALS.formatted("a", "left", "sort-merge", algorithm));
            Map<String, List<String>> tables = scenario.runOffline(EngineSettings.DEFAULTS, 1 << 20, folder);
            assertThat(tables).isEqualTo(Map.of("total", List.of("NULL|NULL")));
        }
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = ';', textBlock = """
            filter: k > 1;                           sort-merge
            distinct: [k];                           sort-merge
            filter: 1 / k > 1;                       hash, since step next sees each row as it comes
            check: {positive: k > 0};                hash, since step next sees each row as it comes
            surrogate_key: {column: n, of: [x]};     hash, since step next sees each row as it comes
            lag: {by: [k], values: {before: x}};     hash, since step next sees each row as it comes
            """)
    void aJoinBlocksOnlyWhereNoLaterStepCanTell(String next, String choice) {
        assertThat(new PlanExplanation(joinBefore(next, "")).text()).contains("offline  " + choice + "\n");
    }

    @Test
    void aForcedAlgorithmThatALaterStepCouldTellIsRefusedOnlyOffline() {
        Plan plan = joinBefore("check: {positive: k > 0}", ", algorithm: nested-loops");
        assertThatThrownBy(() -> new BatchRunner(plan, EngineSettings.DEFAULTS, 1 << 20))
                .hasMessageContainingAll("test.yaml:", "nested-loops gives only final rows", "step next");
    }

    @Test
    void anUnknownAlgorithmGetsASuggestion() {
        assertThatThrownBy(() -> joinBefore("distinct: [k]", ", algorithm: sortmerge"))
                .hasMessageContaining("did you mean \"sort-merge\"");
    }

    @Test
    void anAlgorithmLeavesTheFingerprintsAsTheyWere() {
        String aggregate = "aggregate: {by: [k]%s}";
        assertThat(joinBefore(aggregate.formatted(", algorithm: sort"), ", algorithm: hash")
                        .fingerprints())
                .isEqualTo(joinBefore(aggregate.formatted(""), "").fingerprints());
    }

    private static Plan joinBefore(String next, String algorithm) {
        return Scenario.plan("""
                sources:
                  c: {columns: {k: int, x: text}}
                  d: {columns: {j: int, y: text}}
                steps:
                  joined: {from: c, join: {with: d, match: {k: j}%s}}
                  renamed: {from: joined, rename: {y: z}}
                  next: {from: renamed, %s}
                tables:
                  result: {from: next}
                """.formatted(algorithm, next));
    }

    private static Scenario.Change change(Random random) {
        String source = List.of("a", "b", "c").get(random.nextInt(3));
        int id = random.nextInt(12);
        if (!source.equals("c") && random.nextInt(4) == 0) {
            return Scenario.delete(source, id);
        }
        String match = random.nextInt(5) == 0 ? null : Integer.toString(random.nextInt(4) - 1);
        return Scenario.insert(source, id, match, random.nextInt(5) == 0 ? null : random.nextInt(3) + ".1");
    }
}
