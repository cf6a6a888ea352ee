package dev.freshet.engine.operators;

import static dev.freshet.engine.Scenario.insert;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.Results;
import dev.freshet.engine.Scenario;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.DeleteLimit;
import dev.freshet.records.block.Reject;
import dev.freshet.records.block.Snapshot;
import dev.freshet.records.block.UnreadableRow;
import dev.freshet.records.pack.PackBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SnapshotTest {
    private static final Snapshot PLAIN = new Snapshot(Optional.empty(), Optional.empty());

    private final Scenario scenario = Scenario.of("""
                    sources: {items: {key: [id], columns: {id: int not null, label: text not null}}}
                    steps:
                      timed: {from: items, select: [id, label, _source_time]}
                      versions: {from: items, dimension: {surrogate_key: sk, history: [label]}}
                    tables: {items: {from: items}, timed: {from: timed}, versions: {from: versions}}
                    """)
            .together(item(1, "a"), item(2, "b"), item(3, "c"), item(4, "d"))
            .tickAfter(Duration.ofHours(1));

    private static Scenario.Change item(int id, String label) {
        return insert("items", id, label);
    }

    private static UnaryOperator<Changes> part(Snapshot terms, boolean begins, boolean ends) {
        return changes ->
                changes.as(new Snapshot.Part(terms, begins, ends, changes.rows().slice(0, 0)));
    }

    /** A whole snapshot with an unreadable row, and these keys for it. */
    private static UnaryOperator<Changes> withUnreadableRow(int... keys) {
        return changes -> {
            PackBuilder known = new PackBuilder(changes.rows().schema());
            Arrays.stream(keys).forEach(key -> known.add(key, null));
            return new Changes(
                            changes.source(),
                            changes.origin(),
                            changes.rows(),
                            changes.notes(),
                            List.of(new UnreadableRow(9, "bad", "?")))
                    .as(new Snapshot.Part(PLAIN, true, true, known.build()));
        };
    }

    @Test
    void onlyTheDifferenceFlowsAndAllOfItAtTheSnapshotsTime() {
        Snapshot terms = new Snapshot(Optional.of(Instant.parse("2026-04-01T00:00:00Z")), Optional.empty());
        Results results = scenario.together(item(1, "a"), item(2, "x"))
                .altered(part(terms, true, false))
                .together(item(5, "e"), item(4, "d"))
                .altered(part(terms, false, true))
                .run();
        assertThat(results.changes("items").stream().skip(4)).containsExactly("-2|b", "+2|x", "+5|e", "-3|c");
        assertThat(results.table("timed")).contains("1|a|2026-03-02T09:00:00Z", "2|x|2026-04-01T00:00:00Z");
        assertThat(results.table("versions")).contains("3|3|c|2026-03-02T09:00:00Z|2026-04-01T00:00:00Z|false");
    }

    @Test
    void keysThatAnotherSenderWritesMeanwhileStay() {
        Results results = scenario.together(item(1, "a"))
                .altered(part(PLAIN, true, false))
                .each(item(2, "b"), item(7, "g"))
                .together(item(4, "d"))
                .altered(part(PLAIN, false, true))
                .run();
        assertThat(results.table("items")).containsExactlyInAnyOrder("1|a", "2|b", "4|d", "7|g");
    }

    @Test
    void aNewSnapshotAbandonsOneThatNeverEnded() {
        Results results = scenario.together(item(1, "a"))
                .altered(part(PLAIN, true, false))
                .together(item(2, "b"))
                .altered(part(PLAIN, true, true))
                .run();
        assertThat(results.table("items")).containsExactly("2|b");
    }

    @Test
    void anEndWithNoBeginningDeletesNothing() {
        Results results = scenario.together(item(1, "a"))
                .altered(part(PLAIN, false, true))
                .run();
        assertThat(results.table("items")).hasSize(4);
        assertThat(results.rejects()).hasSize(1);
    }

    @Test
    void aRowThatCannotBeReadOrAdmittedKeepsItsKey() {
        Results results = scenario.together(item(1, "a"), insert("items", 2))
                .altered(withUnreadableRow(3))
                .run();
        assertThat(results.table("items")).containsExactly("1|a", "2|b", "3|c");
        assertThat(results.rejects()).hasSize(2);
    }

    @Test
    void whileARowsKeyIsUnknownNothingIsDeleted() {
        Results results =
                scenario.together(item(1, "x")).altered(withUnreadableRow()).run();
        assertThat(results.table("items")).hasSize(4).contains("1|x");
        assertThat(results.rejects().get(1).reason()).contains("nothing is deleted", "key cannot be read");
        assertThat(results.rejects()).extracting(Reject::number).containsExactly(0, 1);
    }

    @ParameterizedTest
    @CsvSource({
        "4, 0, false",
        "4, 1, true",
        "99, 1, true",
        "100, 49, false",
        "100, 50, true",
        "101, 50, false",
        "101, 51, true"
    })
    void byDefaultNotAllKeysAreDeletedNorOverHalfOfAHundred(int keys, int kept, boolean deletes) {
        Scenario.Change[] before =
                IntStream.rangeClosed(1, keys).mapToObj(id -> item(id, "a")).toArray(Scenario.Change[]::new);
        Scenario.Change[] export = Arrays.copyOf(before, kept + 1);
        export[kept] = item(1_000, "new");
        Results results = scenario.together(before)
                .together(export)
                .altered(part(new Snapshot(Optional.empty(), Optional.of(DeleteLimit.DEFAULT)), true, true))
                .run();

        assertThat(results.table("items")).hasSize(1 + (deletes ? kept : keys));
        assertThat(results.rejects())
                .hasSize(deletes ? 0 : 1)
                .allSatisfy(reject -> assertThat(reject.reason()).endsWith("--max-deletes " + (keys - kept)));
    }

    @ParameterizedTest
    @CsvSource({"50%, true", "49.9%, false", "2, true", "1, false", "0, false", "100%, true"})
    void theLimitCountsAgainstTheKeysThatWereThereBefore(String limit, boolean deletes) {
        Results results = scenario.together(item(1, "a"), item(2, "b"), item(5, "e"), item(6, "f"))
                .altered(part(new Snapshot(Optional.empty(), Optional.of(DeleteLimit.parse(limit))), true, true))
                .run();
        assertThat(results.table("items")).hasSize(deletes ? 4 : 6);
        assertThat(results.rejects())
                .hasSize(deletes ? 0 : 1)
                .allSatisfy(reject -> assertThat(reject.origin() + " " + reject.reason())
                        .contains("items.csv", "lacks 2 of 4 keys", "--max-deletes " + limit));
    }
}
