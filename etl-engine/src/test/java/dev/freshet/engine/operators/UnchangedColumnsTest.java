package dev.freshet.engine.operators;

import static dev.freshet.engine.Scenario.insert;
import static dev.freshet.records.block.ChangesBuilder.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.Results;
import dev.freshet.engine.Scenario;
import dev.freshet.pipeline.sections.EngineSettings.Policy;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.Op;
import dev.freshet.records.block.Snapshot;
import dev.freshet.records.block.Unchanged;
import dev.freshet.records.type.Schema;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnchangedColumnsTest {
    private static final Object SAME = new Object();
    private static final Schema COLUMNS = Schema.parse("id: int", "title: text", "body: text");
    private static final String PIPELINE = """
            sources: {docs: {key: [id], columns: {id: int, title: text not null, body: text}}}
            tables: {docs: {from: docs}}
            """;

    private final ChangesBuilder rows = new ChangesBuilder("docs", "feed", COLUMNS);
    private int line;

    @TempDir
    Path scratch;

    @Test
    void aStoredValueStaysAndANewRowGetsNull() {
        Scenario scenario = Scenario.of(PIPELINE).together(insert("docs", 1, "a", "long"));
        put(1, "b", SAME);
        put(1, SAME, SAME);
        put(2, "c", SAME);
        put(3, SAME, "x");
        Results results = log(scenario, rows.build()).run();

        assertThat(results.table("docs")).containsExactly("1|b|long", "2|c|NULL");
        assertThat(results.rejects())
                .singleElement()
                .satisfies(reject -> assertThat(reject.origin() + " " + reject.reason() + " " + reject.row())
                        .contains("feed:4 title: a value is required", "\"body\":\"x\""));
    }

    @Test
    void aNewKeyTakesTheValuesOfTheOldOne() {
        Scenario scenario =
                Scenario.of(PIPELINE).together(insert("docs", 1, "a", "one"), insert("docs", 2, "b", "two"));
        move(1, 3, "c", SAME);
        move(3, 2, SAME, SAME);

        assertThat(log(scenario, rows.build()).run().table("docs")).containsExactly("2|c|one");
    }

    @Test
    void aRowThatWasCopiedUnderItsNewKeyAlreadyKeepsItsValues() {
        Scenario scenario = Scenario.of(PIPELINE).together(insert("docs", 2, "a", "one"));
        move(1, 2, "b", SAME);

        assertThat(log(scenario, rows.build()).run().table("docs")).containsExactly("2|b|one");
    }

    @Test
    void aSenderWithFewerColumnsLeavesTheOthersAloneUnlessItsBlockIsOfTheFirstVersion() {
        ChangesBuilder older = new ChangesBuilder("docs", "feed", Schema.parse("title: text", "id: bigint"));
        older.column(0).append("b");
        older.column(1).append(1L);
        older.endRow(Op.UPDATE, UNKNOWN, UNKNOWN);
        Changes changes = older.build();
        Scenario scenario = Scenario.of(PIPELINE).together(insert("docs", 1, "a", "long"));

        assertThat(log(scenario, changes).run().table("docs")).containsExactly("1|b|long");
        assertThat(log(scenario, changes.with(new Unchanged(false, Optional.empty())))
                        .run()
                        .table("docs"))
                .containsExactly("1|b|NULL");
    }

    @Test
    void aSnapshotThatGivesNoOtherValueIsNoChange() {
        Scenario scenario = Scenario.of(PIPELINE).together(insert("docs", 1, "a", "x"), insert("docs", 2, "b", "y"));
        put(1, "a", SAME);
        put(2, "c", SAME);
        Changes changes = rows.build();
        Snapshot terms = new Snapshot(Optional.empty(), Optional.empty());
        Results results = log(
                        scenario,
                        changes.as(new Snapshot.Part(
                                terms, true, true, changes.rows().slice(0, 0))))
                .run();

        assertThat(results.changes("docs").stream().skip(2)).containsExactly("-2|b|y", "+2|c|y");
    }

    @Test
    void aRequiredColumnThatIsNotStoredIsRequiredOnlyOfNewRows() {
        Scenario scenario = Scenario.of("""
                        sources: {docs: {key: [id], columns: {id: int, title: text not null, body: text}}}
                        steps: {bodies: {from: docs, select: [id, body]}}
                        tables: {bodies: {from: bodies}}
                        """).together(insert("docs", 1, "a", "x"));
        put(1, SAME, "y");
        put(2, SAME, "z");
        Results results = log(scenario, rows.build()).run();

        assertThat(results.table("bodies")).containsExactly("1|y");
        assertThat(results.rejects()).hasSize(1);
    }

    @Test
    void withNoKeyEveryRowIsNew() {
        for (Object[] values : List.of(new Object[] {1, "a", SAME}, new Object[] {2, SAME, "x"})) {
            give(values);
            rows.endRow(Op.INSERT, UNKNOWN, UNKNOWN);
        }
        Results results = log(Scenario.of(PIPELINE.replace("key: [id], ", "")), rows.build())
                .run();

        assertThat(results.table("docs")).containsExactly("1|a|NULL");
        assertThat(results.rejects()).hasSize(1);
    }

    @Test
    void randomChangesEndAsAModelDoesInTheServiceAndOffline() throws InterruptedException {
        for (int seed = 0; seed < 25; seed++) {
            Random random = new Random(seed);
            Scenario scenario = Scenario.of(PIPELINE);
            Map<Integer, Object[]> model = new HashMap<>();
            for (int block = 0; block < 5; block++) {
                for (int left = random.nextInt(10); left >= 0; left--) {
                    change(random, block > 1, model);
                }
                log(scenario, rows.build());
            }
            Results results = scenario.run();

            assertThat(results.table("docs"))
                    .as("seed %d", seed)
                    .containsExactlyInAnyOrderElementsOf(model.values().stream()
                            .map(row -> Arrays.stream(row)
                                    .map(value -> Objects.toString(value, "NULL"))
                                    .collect(Collectors.joining("|")))
                            .toList());
            scenario.requireSameOffline(
                    results, Scenario.settings(Policy.ROUND_ROBIN, 1, 3, 1 << 20), 1 << 26, scratch, "seed " + seed);
        }
    }

    private void change(Random random, boolean keeps, Map<Integer, Object[]> model) {
        int id = random.nextInt(5);
        Object[] row = {id, "t" + line, random.nextInt(5) == 0 ? null : "b" + line};
        for (int column = 1; keeps && column < row.length; column++) {
            row[column] = random.nextBoolean() ? SAME : row[column];
        }
        Object[] stored = model.get(id);
        int kind = random.nextInt(6);
        if (kind == 0) {
            delete(id);
            model.remove(id);
            return;
        } else if (kind == 1) {
            int former = (id + 1 + random.nextInt(4)) % 5;
            move(former, row);
            stored = model.containsKey(former) ? model.remove(former) : stored;
        } else {
            put(row);
        }
        for (int column = 1; column < row.length; column++) {
            row[column] = row[column] != SAME ? row[column] : stored == null ? null : stored[column];
        }
        if (row[1] != null) {
            model.put(id, row);
        }
    }

    private void put(Object... values) {
        give(values);
        rows.endRow(Op.UPDATE, UNKNOWN, ++line);
    }

    private void delete(int id) {
        give(id, null, null);
        rows.endRow(Op.DELETE, UNKNOWN, ++line);
    }

    private void move(int formerId, Object... values) {
        delete(formerId);
        give(values);
        rows.endRowWithNewKey(UNKNOWN, ++line);
    }

    private void give(Object... values) {
        for (int column = 0; column < values.length; column++) {
            if (values[column] == SAME) {
                rows.markUnchanged(column);
            } else {
                rows.column(column).append(values[column]);
            }
        }
    }

    private static Scenario log(Scenario scenario, Changes changes) {
        return scenario.together(insert("docs")).altered(placeholder -> changes);
    }
}
