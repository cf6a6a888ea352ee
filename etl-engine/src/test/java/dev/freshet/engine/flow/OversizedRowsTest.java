package dev.freshet.engine.flow;

import static dev.freshet.engine.Scenario.delete;
import static dev.freshet.engine.Scenario.insert;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.Results;
import dev.freshet.engine.Scenario;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.state.HeapStateStore;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.block.Reject;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A scenario also requires the same rows and rejects of every pack size. */
class OversizedRowsTest {
    private static final String SOURCES = """
            sources:
              notes: {key: [id], columns: {id: int not null, letter: text, times: int}}
              uses: {columns: {note: int}}
            """;
    private static final int OVER_HALF_A_ROW = 4_200_000;

    @Test
    void aDerivedRowOverTheLimitIsRejectedAndTakesItsOldVersionWithIt() {
        Results results = Scenario.of(SOURCES + """
                        steps:
                          long: {from: notes, derive: {a: 'repeat(letter, times)', b: 'repeat(letter, times)', c: 1 / times}}
                          sized: {from: long, derive: {size: length(a) + length(b)}}
                          short: {from: sized, select: [id, size]}
                        tables: {out: {from: short}}
                        """)
                .together(
                        insert("notes", 1, "abcdefghij", OVER_HALF_A_ROW / 10),
                        insert("notes", 2, "x", 0),
                        insert("notes", 3, "x", 1))
                .each(
                        insert("notes", 1, "x", 2),
                        insert("notes", 3, "abcdefghij", OVER_HALF_A_ROW / 10),
                        delete("notes", 3))
                .run();

        assertThat(results.changes("out")).containsExactly("+3|2", "+1|4", "-3|2");
        assertThat(results.rejects())
                .extracting(Reject::origin)
                .containsExactly("notes.csv:2", "notes.csv:1", "notes.csv:5");
        assertThat(results.rejects().get(1).reason()).contains("8400000 bytes, over the limit of 8388608");
        assertThat(results.rejects().get(1).row()).isEqualTo("{\"id\":1}");
    }

    @Test
    void aJoinedRowOverTheLimitIsRejectedUntilOneSideShrinks() {
        Scenario scenario = Scenario.of("""
                sources:
                  a: {key: [id], columns: {id: int not null, left_text: text}}
                  b: {key: [id], columns: {id: int not null, right_text: text}}
                steps:
                  joined: {from: a, join: {with: b, match: {id: id}}}
                  total: {from: joined, aggregate: {by: [id], values: {size: sum(length(left_text) + length(right_text))}}}
                tables: {out: {from: total}}
                """);
        String text = "x".repeat(OVER_HALF_A_ROW);
        Results results = scenario.each(insert("a", 1, text), insert("b", 1, text), insert("b", 1, "x"))
                .run();

        assertThat(results.changes("out")).containsExactly("+1|4200001");
        assertThat(results.rejects()).extracting(Reject::step).containsExactly("joined");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{from: uses, derive: {text: \"repeat(lpad('', 1000, 'x'), 999 + note)\"}}",
                "{from: uses, derive: {text: \"if(note = 1, repeat('x', 1000000), '')\"}}",
                "{from: uses, lookup: {in: texts, match: {note: id}, take: [text]}}"
            })
    void aPackOfLargeValuesIsMadeInSlices(String step) throws InterruptedException {
        Scenario scenario = Scenario.of(SOURCES + """
                        steps:
                          texts: {from: notes, derive: {text: 'repeat(letter, times)'}}
                          wide: %s
                          total: {from: wide, aggregate: {by: [note], values: {size: sum(length(text))}}}
                        tables: {out: {from: total}}
                        """.formatted(step))
                .each(insert("notes", 1, "x", 1_000_000))
                .together(Stream.generate(() -> insert("uses", 1)).limit(101).toArray(Scenario.Change[]::new));
        Plan plan = scenario.plan();
        Results results = new Results(plan);
        Deque<LogEntry> log = new ArrayDeque<>(scenario.log());

        try (Dataflow flow = new Dataflow(
                        plan, plan.pipeline().engine(), new HeapStateStore(), 0, log::poll, results::outlet)
                .start()) {
            flow.drain();
            assertThat(flow.statistics().peakQueueBytes()).isLessThan(40 << 20);
        }
        assertThat(results.table("out")).containsExactly("1|101000000");
    }
}
