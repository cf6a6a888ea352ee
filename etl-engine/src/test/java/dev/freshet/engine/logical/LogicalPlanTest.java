package dev.freshet.engine.logical;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.Scenario;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.yaml.StepSyntax;
import dev.freshet.engine.yaml.YamlFrontEnd;
import dev.freshet.records.bytes.Digest;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class LogicalPlanTest {
    private static final Plan EVERY_KIND = Scenario.plan("""
            timezone: Asia/Tokyo
            quotients: rounded
            sources:
              l: {key: [id], order_by: at, columns: {id: int, a: 'decimal(4,1)', 'ö "b"': int, at: instant, doc: json}}
              r: {key: [x, y], columns: {x: int, y: int, z: text not null}}
            steps:
              s1: {from: l, aggregate: {by: a, values: {n: count(*)}, algorithm: hash}}
              s2: {from: l, aggregate: {window: {time: at, size: 2d, slide: 1d, lateness: 5s, timezone: UTC}}}
              s3: {from: l, check: {'null': a > 0}}
              s4: {from: l, derive: {p: "'$${a} \\\\ #, {}'"}}
              s5: {from: r, dimension: {surrogate_key: k, time: _source_time, history: z, previous: z}}
              s6: {from: l, distinct: all}
              s7: {from: l, filter: a / 3 > 1}
              s8: {from: l, foreign_key: {in: r, match: {id: x}}}
              s9: {from: l, join: {with: r, match: {id: y, a: x}, kind: left}}
              s10: {from: l, lag: {by: a, values: {was: id}}}
              s11: {from: l, lookup: {in: s5, match: {id: x, 'ö "b"': y}, take: {z: w}, at: at, missing: infer}}
              s12: {from: l, pivot: {by: a, value: count(*), for: id, in: [1, 2]}}
              s13: {from: l, rename: {a: c}}
              s14: {from: l, select: [a, id]}
              s15: {from: l, surrogate_key: {column: k, of: a, space: numbers}}
              s16: {from: l, switch: {when: {big: a > 9}, default: small}}
              s17: {from: [s16.big, s16.small], union: all}
              s18: {from: l, unique: a}
              s19: {from: l, unnest: {array: doc, as: element, index: i}}
              s20: {from: l, unpivot: {columns: a, name: n, value: v, nulls: keep}}
            tables:
              t: {from: s17, key: [a], group: slow, existing: adopt, on_refusal: halt, open: true}
              u: {from: s5, open_end: 9999-12-31}
            alerts: {big: {from: s7, webhook: 'http://localhost/'}}
            """);

    @Test
    void everyKindOfStepComesBackAsItWasStored() {
        String stored = EVERY_KIND.logical().text();

        Plan restored = Plan.restored(LogicalPlan.parse(Path.of("test.yaml"), stored), EVERY_KIND.pipeline());

        assertThat(restored.logical().text()).isEqualTo(stored);
        assertThat(restored.fingerprints()).isEqualTo(EVERY_KIND.fingerprints());
        assertThat(restored.tableSpecs()).isEqualTo(EVERY_KIND.tableSpecs());
        assertThat(restored.alerts()).hasSize(1);
        assertThat(restored.logical().steps().stream()
                        .map(step -> step.operation().kind())
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(new YamlFrontEnd(List.of())
                        .syntaxes().stream().map(StepSyntax::name).toList());
    }

    /** Renaming a record or a component of the plan changes these, and data folders would then need a migration. */
    @Test
    void theStoredFormAndTheFingerprintsStayAsTheyAre() {
        assertThat(Digest.hex(EVERY_KIND.logical().text()) + " "
                        + Digest.hex(EVERY_KIND.fingerprints().toString()))
                .isEqualTo("23517ce59a5f82792d9ed20b29747ae9 a707d1d2b7ce43b7d02345e632da219f");
    }
}
