package dev.freshet.engine.plan;

import static dev.freshet.engine.Scenario.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.engine.Results;
import dev.freshet.engine.Scenario;
import dev.freshet.pipeline.PipelineException;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.spec.TableSpec.Writes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlannerTest {
    private static final String SOURCES = """
            sources:
              sales: {key: [id], columns: {id: int, amount: int, note: text}}
              clicks: {columns: {page: text}}
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a: {from: sale, filter: true}                 | 4:19: no source or step "sale"; did you mean "sales"?
            a: {from: sales, filter: id > amout}          | 4:39: no column "amout"
            a: {from: sales, filtre: true}                | 4:26: unknown key "filtre"; did you mean "filter"?
            a: {from: sales, filter: amount}              | 4:34: expected a condition
            a: {from: sales, filter: note > amount}       | 4:
            a: {from: sales}                              | 4:9: step "a" does nothing
            a: {from: sales, filter: true, select: [id]}  | 4:40: a step does one thing
            a: {from: [sales, clicks], filter: true}      | 4:19: this kind of step reads one input
            a: {from: sales, select: [id, nte]}           | 4:39: no column "nte" in sales; did you mean "note"?
            a: {from: sales, rename: {note: amount}}      | 4:41: two columns would be named "amount"
            a: {from: sales, select: [amount]}            | 5:20: rows of a can change, but no key tells them apart
            a: {from: sales, derive: {id: id + 1}}        | 5:20: rows of a can change
            a: {from: sales, derive: {ID: 1}}             | 5:20: a database takes "id" and "ID" for one column
            sales: {from: clicks, filter: true}           | 4:9: a source is already named "sales"
            a: {from: b, filter: true}, b: {from: a, filter: true} | 4:47: these steps form a cycle: a reads b reads a
            """)
    void aWrongGraphIsRefusedWithItsPlace(String steps, String message) {
        assertThatThrownBy(() -> Scenario.plan(SOURCES + "steps: {" + steps + "}\ntables: {t: {from: a}}"))
                .isInstanceOf(PipelineException.class)
                .hasMessageStartingWith("test.yaml:" + message);
    }

    @Test
    void stepsCannotShareASpaceWithOtherTypes() {
        assertThatThrownBy(() -> Scenario.plan(SOURCES + """
                steps:
                  a: {from: sales, surrogate_key: {column: sk, of: [id], space: s}}
                  b: {from: clicks, surrogate_key: {column: sk, of: [page], space: s}}
                tables: {t: {from: a}}
                """))
                .hasMessageStartingWith("test.yaml:6:3: b would keep [text] in space s");
    }

    @Test
    void howATableIsWrittenFollowsFromItsRowsAndKey() {
        Plan plan =
                Scenario.plan(SOURCES + "tables: {a: {from: sales}, b: {from: clicks}, c: {from: clicks, key: page}}");
        assertThat(plan.tableSpecs())
                .extracting(TableSpec::writes)
                .containsExactly(Writes.CHANGES, Writes.APPENDS, Writes.UPSERTS);
        assertThat(plan.tableSpecs().get(0).key()).containsExactly("id");
    }

    @Test
    void identicalStepsAreComputedOnceAndRejectOnce() {
        Plan plan = Scenario.plan(SOURCES + """
                steps:
                  a: {from: sales, check: {ok: amount>0}}
                  b: {from: sales, check: {ok: AMOUNT > 0}}
                  c: {from: a, select: [id]}
                  d: {from: b, select: [id]}
                tables: {c: {from: c}, d: {from: d, group: other}}
                """);
        assertThat(plan.nodes()).extracting(PlanNode::name).containsExactly("sales", "clicks", "a", "c");
        Results results = new Scenario(plan)
                .each(insert("sales", 1, 5), insert("sales", 2, -5))
                .run();
        assertThat(results.table("d")).isEqualTo(results.table("c")).containsExactly("1");
        assertThat(results.rejects()).hasSize(1);
    }

    @Test
    void explainShowsWhatIsInferredAndDropped() {
        PlanExplanation explanation = new PlanExplanation(Scenario.plan(SOURCES + """
                steps:
                  large: {from: sales, filter: amount > 9}
                  ids: {from: large, select: [id]}
                tables: {t: {from: ids}}
                """));
        assertThat(explanation.text()).startsWith("""
                source sales
                  columns  id int not null, amount int
                  dropped  note
                  key      id; rows change
                  pacing   by input
                  state    the last row of each key, by id
                """);
        assertThat(explanation.mermaid()).startsWith("flowchart TD").contains("n0 --> n2", "amount #62; 9");
    }

    @Test
    void explainLeavesOutTheStateOfADroppedAggregate() {
        PlanExplanation explanation = new PlanExplanation(Scenario.plan(SOURCES + """
                steps:
                  range: {from: sales, aggregate: {values: {least: min(amount), most: max(amount)}}}
                  top: {from: range, select: [most]}
                tables: {t: {from: top}}
                """));
        assertThat(explanation.text()).contains("state    the totals of each group, and all values for most\n");
    }

    @Test
    void fingerprintsIgnoreTuningAndSpellingButNotMeaning() {
        String yaml = SOURCES + "steps: {a: {from: sales, filter: amount > 0}}\ntables: {t: {from: a}}\n";
        var original = Scenario.plan(yaml).fingerprints();
        assertThat(Scenario.plan(yaml.replace("amount > 0", "amount>0") + "engine: {workers: 7}")
                        .fingerprints())
                .isEqualTo(original);
        assertThat(Scenario.plan(yaml.replace("> 0", "> 1")).fingerprints().get("step a"))
                .isNotEqualTo(original.get("step a"));
    }
}
