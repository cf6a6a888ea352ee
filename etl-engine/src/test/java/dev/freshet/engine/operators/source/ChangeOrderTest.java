package dev.freshet.engine.operators.source;

import static dev.freshet.engine.Scenario.delete;
import static dev.freshet.engine.Scenario.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.engine.Results;
import dev.freshet.engine.Scenario;
import dev.freshet.pipeline.sections.EngineSettings.Policy;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.Op;
import dev.freshet.records.block.Snapshot;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Times;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangeOrderTest {
    /** Nothing but the order reads the version. */
    private static final String PIPELINE = """
            sources: {docs: {key: [id], order_by: version, columns: {id: int, version: int, title: text}}}
            steps: {titles: {from: docs, select: [id, title]}}
            tables: {docs: {from: titles}}
            """;

    private final Scenario scenario = Scenario.of(PIPELINE);
    private final ChangesBuilder rows =
            new ChangesBuilder("docs", "feed", Schema.parse("id: int", "version: int", "title: text"));

    @Test
    void everyOrderOfArrivalGivesTheSameTableOnlineAndOffline(@TempDir Path scratch) throws InterruptedException {
        for (int seed = 0; seed < 5; seed++) {
            Random random = new Random(seed);
            List<Scenario.Change> history = new ArrayList<>();
            for (int version = 0; version < 60; version++) {
                int id = random.nextInt(8);
                history.add(random.nextInt(3) == 0 ? delete("docs", id, version) : doc(id, version, "v" + version));
            }
            Results inOrder = Scenario.of(PIPELINE.replace("order_by: version,", ""))
                    .together(history.toArray(Scenario.Change[]::new))
                    .run();
            Collections.shuffle(history, random);
            Scenario shuffled = Scenario.of(PIPELINE)
                    .together(history.subList(0, 30).toArray(Scenario.Change[]::new))
                    .each(history.subList(30, 60).toArray(Scenario.Change[]::new));
            Results results = shuffled.run();

            assertThat(results.table("docs"))
                    .as("seed %d", seed)
                    .containsExactlyInAnyOrderElementsOf(inOrder.table("docs"));
            assertThat(results.rejects()).isEmpty();
            shuffled.requireSameOffline(
                    results, Scenario.settings(Policy.MINIMUM_COST, 1, 7, 1 << 20), 1 << 26, scratch, "seed " + seed);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bigint        | -2                   | -1
            double        | -2.5                 | -1.5
            decimal(38,0) | 9                    | 18446744073709551616
            text          | z                    | é
            instant       | 2026-01-01T11:00+02  | 2026-01-01T10:00Z
            """)
    void valuesAreOrderedAsTheirTypeIs(String type, String older, String newer) {
        Results results = Scenario.of(PIPELINE.replace("version: int", "version: '" + type + "'"))
                .each(doc(1, newer, "new"), doc(1, older, "old"), doc(2, older, "old"), doc(2, newer, "new"))
                .run();

        assertThat(results.table("docs")).containsExactly("1|new", "2|new");
    }

    @Test
    void ofEqualValuesTheLaterArrivalWins() {
        Results results = scenario.each(doc(1, 5, "a"), doc(1, 5, "b"), doc(2, 5, "a"), delete("docs", 2, 5))
                .run();

        assertThat(results.table("docs")).containsExactly("1|b");
    }

    @Test
    void aDeleteWithNoValueAppliesAndTheKeyKeepsItsLast() {
        Results results = scenario.each(doc(1, 5, "a"), delete("docs", 1), doc(1, 4, "late"))
                .each(doc(2, 5, "a"), delete("docs", 2), doc(2, 6, "back"))
                .run();

        assertThat(results.table("docs")).containsExactly("2|back");
    }

    @Test
    void aRowWithNoValueIsRejectedOnceItsKeyHasHadOne() {
        Results results = scenario.each(doc(1, null, "a"), doc(1, null, "b"), doc(1, 1, "c"), doc(1, null, "d"))
                .run();

        assertThat(results.changes("docs")).containsExactly("+1|a", "-1|a", "+1|b", "-1|b", "+1|c");
        assertThat(results.rejects())
                .singleElement()
                .satisfies(reject -> assertThat(reject.origin() + " " + reject.reason())
                        .startsWith("docs.csv:4 version: a value is required"));
    }

    @Test
    void aChangeThatLeavesTheValueUnchangedApplies() {
        rows.column(0).append(1);
        rows.markUnchanged(1);
        rows.column(2).append("b");
        rows.endRow(Op.UPDATE, ChangesBuilder.UNKNOWN, 1);
        Results results = log(scenario.each(doc(1, 5, "a")), rows.build())
                .each(doc(1, 4, "late"))
                .run();

        assertThat(results.table("docs")).containsExactly("1|b");
        assertThat(results.rejects()).isEmpty();
    }

    @Test
    void aSnapshotsOldRowSparesItsKeyAndAnAbsentKeyKeepsItsLast() {
        Results results = scenario.together(doc(1, 5, "a"), doc(2, 5, "b"))
                .together(doc(1, 4, "old"))
                .altered(snapshot(null))
                .each(doc(2, 4, "late"))
                .run();

        assertThat(results.table("docs")).containsExactly("1|a");
    }

    @Test
    void bySourceTimeASnapshotIsAChangeOfEveryKeyAtItsTime() {
        Scenario timed = Scenario.of(PIPELINE.replace("order_by: version", "order_by: _source_time"));
        at(10, 1, "same");
        at(10, 2, "absent");
        at(30, 3, "newer and absent");
        at(30, 4, "newer");
        log(timed, rows.build())
                .together(doc(1, null, "same"), doc(4, null, "older"))
                .altered(snapshot(Instant.ofEpochSecond(20)));
        at(15, 1, "late");
        at(15, 2, "late");

        assertThat(log(timed, rows.build()).run().table("docs"))
                .containsExactly("1|same", "3|newer and absent", "4|newer");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            key: [id],        |                       | give the source a key
            order_by: version | order_by: versoin     | version
            order_by: version | order_by: id          | name a time or a version
            version: int      | version: json         | name a time or a version
            key: [id],        | key: [id], mysql: {url: "jdbc:mysql://127.0.0.1/shop", table: docs}, | leave order_by out
            """)
    void mistakesAreNamed(String written, @Nullable String mistake, String remedy) {
        assertThatThrownBy(() -> Scenario.plan(PIPELINE.replace(written, mistake == null ? "" : mistake)))
                .hasMessageContaining(remedy);
    }

    private static Scenario.Change doc(int id, @Nullable Object version, String title) {
        return insert("docs", id, version, title);
    }

    private void at(int second, int id, String title) {
        rows.column(0).append(id);
        rows.column(1).appendNull();
        rows.column(2).append(title);
        rows.endRow(Op.UPDATE, Times.micros(Instant.ofEpochSecond(second)), 1);
    }

    private static UnaryOperator<Changes> snapshot(@Nullable Instant asOf) {
        Snapshot terms = new Snapshot(Optional.ofNullable(asOf), Optional.empty());
        return changes ->
                changes.as(new Snapshot.Part(terms, true, true, changes.rows().slice(0, 0)));
    }

    private static Scenario log(Scenario scenario, Changes changes) {
        return scenario.together(insert("docs")).altered(placeholder -> changes);
    }
}
