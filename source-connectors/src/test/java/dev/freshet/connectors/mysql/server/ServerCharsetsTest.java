package dev.freshet.connectors.mysql.server;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.connectors.mysql.SourceFixture;
import dev.freshet.testing.Flavor;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ServerCharsetsTest {
    /** Every character of the first plane, a byte-order mark at the start, and some of the other planes. */
    private static final String CHARACTERS = "\uFEFF👍𠀀\uDBFF\uDFFF"
            + IntStream.range(1, 0x10000)
                    .filter(code -> code != '|' && Character.getType(code) != Character.SURROGATE)
                    .mapToObj(Character::toString)
                    .collect(joining());

    @ParameterizedTest
    @EnumSource(Flavor.class)
    void everyCharacterOfEverySetArrivesAsTheServerConvertsIt(Flavor flavor) throws SQLException {
        try (SourceFixture source = new SourceFixture(flavor)) {
            List<String> sets = source.database.rows("SELECT character_set_name FROM information_schema.character_sets"
                    + " WHERE character_set_name <> 'binary'");
            assertThat(sets).contains("koi8u", "geostd8", "armscii8", "swe7", "euckr");
            source.execute("CREATE TABLE t (id INT PRIMARY KEY, "
                    + each(sets, set -> "`" + set + "` MEDIUMTEXT CHARSET " + set) + ")");
            source.declare("t", "id: int, " + each(sets, set -> set + ": text"));
            try (Connection connection = source.database.connect();
                    PreparedStatement insert = connection.prepareStatement("INSERT IGNORE INTO t SELECT 1, "
                            + each(sets, set -> "REPLACE(CONVERT(text USING " + set + "), '?', '')")
                            + " FROM (SELECT ? AS text) given")) {
                insert.setString(1, CHARACTERS);
                insert.execute();
            }
            try (var run = source.run()) {
                source.awaitCopies(run, 1);
                source.execute("INSERT INTO t SELECT 2, " + each(sets, set -> "`" + set + "`") + " FROM t");
                run.expect(() -> assertThat(source.staging.table("t").size()
                                + source.staging.rejects().size())
                        .isEqualTo(2));
            }
            assertThat(source.staging.rejects()).isEmpty();
            for (int column = 0; column < sets.size(); column++) {
                String set = sets.get(column);
                String expected = source.database
                        .rows("SELECT CONVERT(`" + set + "` USING utf8mb4) FROM t")
                        .get(0);
                for (String row : source.staging.table("t")) {
                    assertThat(Arrays.mismatch(row.split("\\|", -1)[column + 1].toCharArray(), expected.toCharArray()))
                            .as("where " + set + " differs")
                            .isEqualTo(-1);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource(Flavor.class)
    void aByteThatIsNoCharacterRejectsItsRow(Flavor flavor) {
        try (SourceFixture source = new SourceFixture(flavor)) {
            source.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, name TEXT CHARSET cp1250)",
                    "INSERT INTO t VALUES (1, x'418142'), (2, x'3F8A')");
            source.declare("t", "id: int, name: text");
            try (var run = source.run()) {
                source.expect(run, "t", "2|?Š");
                assertThat(source.staging.rejects()).singleElement().asString().contains("name", "cp1250");
            }
        }
    }

    @ParameterizedTest
    @EnumSource(Flavor.class)
    void labelsThatTheCatalogCannotShowArriveWithNoGrantButSelect(Flavor flavor) {
        try (SourceFixture source = new SourceFixture(flavor)) {
            source.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, vote ENUM('👍', '👎', 'what?', 'it''s 🙂') NOT NULL,"
                            + " tags SET('a', '🍎', '🍐')) CHARSET utf8mb4 COLLATE utf8mb4_bin",
                    "INSERT INTO t VALUES (1, 1, 5)",
                    "CREATE USER voter",
                    "GRANT SELECT, REPLICATION CLIENT, REPLICATION SLAVE ON *.* TO voter");
            source.declare("t", "key: [id], ", "id: int, vote: text, tags: text", ", user: voter");
            try (var run = source.run()) {
                source.awaitCopies(run, 1);
                source.execute("INSERT INTO t VALUES (2, 2, 2), (3, 'what?', ''), (4, 4, NULL)");
                source.expect(run, "t", "1|👍|a,🍐", "2|👎|🍎", "3|what?|", "4|it's 🙂|NULL");
            }
        }
    }

    private static String each(List<String> sets, Function<String, String> text) {
        return sets.stream().map(text).collect(joining(", "));
    }
}
