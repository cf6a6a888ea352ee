package dev.freshet.connectors.mysql.cursor;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.connectors.agent.Damage;
import dev.freshet.connectors.agent.SourceFeed;
import dev.freshet.connectors.mysql.SourceFixture;
import dev.freshet.connectors.mysql.schema.ShortHash;
import dev.freshet.testing.Flavor;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BinlogCursorTest {
    @Test
    void aCursorOfVersion1GoesOnAndATableThatItMisplacedIsCopiedAgain() throws InterruptedException {
        try (SourceFixture source = new SourceFixture(Flavor.MARIADB)) {
            source.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, spare INT, size ENUM('a', 'b'))",
                    "INSERT INTO t VALUES (1, 0, 'a')");
            source.declare("log", "", "size: text, id: int", ", table: t");
            source.declare("right", "key: [id], ", "id: int, size: text", ", table: t");
            source.declare("wrong", "key: [id], ", "id: int, size: text", ", table: t");
            source.copy(3);
            String integer = "INTEGER false  0 []";
            String size = "ENUM false  0 [a, b]";
            List<String> outlines = List.of(
                    "2+0,0,+2," + ShortHash.hex(size + "\n" + integer),
                    "0+2,0,+2," + ShortHash.hex(integer + "\n" + size),
                    "1-2,0,+2," + ShortHash.hex(integer + "\n" + size));
            try (SourceFeed feed = source.staging.open("log", "binlog")) {
                BinlogCursor cursor = BinlogCursor.parse(feed.cursor().orElseThrow(), "log");
                String released = "1 " + cursor.binlog().format()
                        + IntStream.range(0, 3)
                                .mapToObj(i -> " " + cursor.tables().get(i).source() + ","
                                        + cursor.tables().get(i).definition() + ",3," + outlines.get(i))
                                .collect(joining());
                Damage.assertHarmless(released, text -> BinlogCursor.parse(text, "log"));
                feed.send(List.of(), released);
            }
            source.execute(
                    "INSERT INTO t VALUES (2, 0, 'b')",
                    "ALTER TABLE t ADD first INT FIRST, ADD last INT",
                    "INSERT INTO t VALUES (0, 3, 0, 'a', 0)");
            try (var run = source.run()) {
                source.catchUp(run, "log", "right", "wrong");
            }
            assertThat(source.staging.history("log")).containsExactly("a|1", "b|2", "a|3");
            assertThat(source.staging.history("right")).containsExactly("1|a", "2|b", "3|a");
            assertThat(source.staging.table("wrong")).containsExactly("1|a", "2|b", "3|a");
            assertThat(source.doubts()).singleElement().asString().startsWith("wrong: ");
        }
    }

    @Test
    void aTableTooWideForTheCursorIsKeptInOutline() {
        try (SourceFixture source = new SourceFixture(Flavor.MARIADB)) {
            source.execute("CREATE TABLE wide ("
                    + IntStream.range(0, 700).mapToObj(i -> "c" + i + " INT").collect(joining(", ")) + ")");
            source.declare("wide", "c600: int, c5: int");
            source.copy(1);
            assertThat(source.staging.cursors()).singleElement().asString().contains(",5+600~");
            source.execute(
                    "INSERT INTO wide (c600, c5) VALUES (1, 2)",
                    "ALTER TABLE wide DROP c0",
                    "INSERT INTO wide (c600, c5) VALUES (3, 4)");
            try (var run = source.run()) {
                source.expect(run, "wide", "1|2", "3|4");
            }
        }
    }

    @Test
    void theCursorOutlastsTheSourceThatItIsStoredUnder() {
        try (SourceFixture source = new SourceFixture(Flavor.MARIADB)) {
            source.execute("CREATE TABLE a (id INT PRIMARY KEY)", "CREATE TABLE log (n INT)");
            List<List<String>> pipelines = List.of(List.of("a", "log"), List.of("log"), List.of("a", "log"));
            for (int n = 0; n < pipelines.size(); n++) {
                source.undeclare();
                pipelines.get(n).forEach(table -> source.declare(table, table.equals("a") ? "id: int" : "n: int"));
                source.execute("INSERT INTO log VALUES (" + n + ")");
                try (var run = source.run()) {
                    source.catchUp(run, "log");
                }
            }
            assertThat(source.staging.history("log")).containsExactly("0", "1", "2");
        }
    }

    @Test
    void sourcesThatAreFollowedApartAndTogetherAgainGetEachRowOnce() {
        try (SourceFixture source = new SourceFixture(Flavor.MARIADB)) {
            source.execute("CREATE TABLE a (n INT)", "CREATE TABLE b (n INT)", "CREATE TABLE c (id INT PRIMARY KEY)");
            source.declare("a", "n: int");
            source.declare("b", "n: int");
            source.declare("c", "id: int");
            List<String> agents = List.of("abc", "b", "abc", "a", "c", "b", "a", "abc", "c", "abc");
            List<String> rows = new ArrayList<>();
            for (String followed : agents) {
                rows.add(String.valueOf(rows.size()));
                for (String table : List.of("a", "b", "c")) {
                    source.execute("INSERT INTO " + table + " VALUES (" + (rows.size() - 1) + ")");
                }
                try (var run = followed.length() == 1 ? source.runOnly(followed) : source.run()) {
                    source.catchUp(run, followed.split(""));
                }
            }
            assertThat(source.staging.history("a")).isEqualTo(rows);
            assertThat(source.staging.history("b")).isEqualTo(rows);
            assertThat(source.staging.table("c")).containsExactlyInAnyOrderElementsOf(rows);
        }
    }

    /** Its state and its table have not outlasted the pipeline that lacked it. */
    @Test
    void aSourceThatReturnsToThePipelineIsCopiedThoughItOnceHeldTheCursor() {
        try (SourceFixture source = new SourceFixture(Flavor.MARIADB)) {
            source.execute("CREATE TABLE a (n INT)", "CREATE TABLE b (n INT)");
            for (List<String> pipeline : List.of(List.of("a", "b"), List.of("b"), List.of("a", "b"))) {
                source.undeclare();
                pipeline.forEach(table -> source.declare(table, "n: int"));
                try (var run = source.run()) {
                    source.catchUp(run, pipeline.toArray(String[]::new));
                }
            }
            assertThat(source.staging.notices())
                    .filteredOn(notice -> notice.contains(": copied"))
                    .map(notice -> notice.substring(0, 1))
                    .containsExactly("a", "b", "a");
        }
    }
}
