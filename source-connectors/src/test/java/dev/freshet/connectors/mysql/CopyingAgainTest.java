package dev.freshet.connectors.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.Flavor;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** What the other tables do, and what is reported, while one is copied again. */
class CopyingAgainTest {
    private static final String NARROWING = "ALTER TABLE big MODIFY v SMALLINT";

    @Test
    void theOthersFlowAndOnlyTheyAreReportedAsFresh() {
        try (SourceFixture source = withTwoTables();
                var run = source.run()) {
            source.awaitCopies(run, 2);
            source.catchUp(run, "big", "other");
            AtomicLong stalledNanos = new AtomicLong();
            List<String> seen = new ArrayList<>();
            source.staging.afterCommit(() -> {
                if (source.staging.stall("big").equals("its table is being copied")) {
                    if (stalledNanos.compareAndSet(0, System.nanoTime())) {
                        source.execute("INSERT INTO other VALUES (1)", "DO SLEEP(0.3)");
                    } else if (source.staging.hasReadThrough("other", stalledNanos.get())
                            && source.staging.history("big").size() < 2_000) {
                        seen.add(source.staging.table("other") + " "
                                + source.staging.hasReadThrough("big", stalledNanos.get()));
                    }
                }
            });
            source.execute(NARROWING);
            source.awaitCopies(run, 3);
            source.catchUp(run, "big", "other");
            assertThat(seen).containsOnly("[1] false");
            assertThat(source.staging.stall("big")).isEmpty();
        }
    }

    @Test
    void rowsWaitForATableThatTheyLookUpThoughTheAgentCrashesBetween() {
        try (SourceFixture source = withTwoTables()) {
            source.lookups.put("other", Set.of("big"));
            source.copy(2);
            source.execute(
                    NARROWING,
                    "INSERT INTO big VALUES (5000, 1)",
                    "INSERT INTO other VALUES (5000)",
                    "UPDATE big SET v = 2 WHERE id = 5000");
            AtomicBoolean missed = new AtomicBoolean();
            source.staging.afterCommit(() -> {
                missed.compareAndSet(
                        false,
                        !source.staging.table("other").isEmpty()
                                && !source.staging.table("big").contains("5000|2"));
                if (source.staging.cursors().stream().anyMatch(cursor -> cursor.matches(".* \\w{8},\\w{8},4,.*"))) {
                    throw new CancellationException();
                }
            });
            assertThat(source.run().failure()).isInstanceOf(CancellationException.class);
            source.staging.afterCommit(() -> {});
            source.execute("UPDATE big SET v = 3 WHERE id = 5000");
            try (var run = source.run()) {
                source.catchUp(run, "big", "other");
            }
            assertThat(missed).isFalse();
            assertThat(source.staging.history("other")).containsExactly("5000");
            assertThat(source.staging.history("big"))
                    .filteredOn(row -> row.startsWith("5000|"))
                    .containsExactly("5000|2", "5000|3");
        }
    }

    private static SourceFixture withTwoTables() {
        SourceFixture source = new SourceFixture(Flavor.MARIADB);
        source.execute(
                "CREATE TABLE big (id INT PRIMARY KEY, v INT) SELECT seq id, 0 v FROM seq_1_to_1000",
                "CREATE TABLE other (n INT)");
        source.declare("big", "id: int, v: int");
        source.declare("other", "n: int");
        return source;
    }
}
