package dev.freshet.connectors.mysql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.Flavor;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ColumnTypesTest {
    /** Each line: the server's type, the source's, then literals, each with what must arrive. */
    private static final String CASES = """
            TINYINT(1) ; int ; 4 => 4 ; -2 => -2
            TINYINT(1) ; boolean ; 1 => true ; 0 => false
            TINYINT UNSIGNED ; int ; 255 => 255
            MEDIUMINT ; int ; -8388608 => -8388608
            INT(6) ZEROFILL ; text ; 4294967295 => 4294967295 ; 7 => 7
            BIGINT ; bigint ; -9223372036854775808 => -9223372036854775808
            BIGINT UNSIGNED ; decimal(20,0) ; 18446744073709551615 => 18446744073709551615
            INT DEFAULT 9 ; int ; NULL => NULL ; DEFAULT => 9
            DECIMAL(30,12) ; text ; -100000000000000001.000000000001 => -100000000000000001.000000000001 ; 0 => 0.000000000000
            DECIMAL(2,2) ; decimal(5,2) ; -0.05 => -0.05
            FLOAT ; text ; 1.1 => 1.1 ; 1234567 => 1234567.0
            DOUBLE ; text ; 0.1e0 + 0.2e0 => 0.30000000000000004 ; -1e300 => -1.0E300
            BIT(10) ; int ; b'1000000001' => 513
            BIT(1) ; boolean ; 1 => true
            YEAR ; int ; 2155 => 2155 ; 0 => 0
            DATE ; date ; '1000-01-01' => 1000-01-01 ; '0000-00-00' => NULL
            DATETIME(6) ; timestamp ; '1582-10-10 01:02:03.000004' => 1582-10-10T01:02:03.000004 ; '0000-00-00' => NULL
            DATETIME(1) ; text ; '9999-12-31 23:59:59.9' => 9999-12-31 23:59:59.9
            TIMESTAMP NULL ; instant ; '2026-02-03 14:30:00' => 2026-02-03T09:00:00Z ; '0000-00-00' => NULL
            TIMESTAMP(3) NULL ; text ; '2026-02-03 14:30:00.025' => 2026-02-03 09:00:00.025
            TIME ; text ; '-838:59:59' => -838:59:59
            TIME(2) ; text ; '-00:00:00.01' => -00:00:00.01 ; '1:2:3.5' => 01:02:03.50
            TIME(6) ; text ; '-16:08:04.010123' => -16:08:04.010123
            CHAR(100) ; text ; 'Zoë 🙂  ' => Zoë 🙂
            VARCHAR(300) ; text ; ' a ' => _a_ ; '' =>
            VARCHAR(9) CHARSET latin1 ; text ; 'é€' => é€
            TEXT CHARSET utf16 ; text ; 'é🙂' => é🙂
            MEDIUMTEXT CHARSET sjis ; text ; '日本' => 日本
            BINARY(3) ; bytes ; x'01' => AQAA
            LONGBLOB ; bytes ; x'00ff' => AP8=
            ENUM('a', 'it''s', 'x,y') ; text ; 'it''s' => it's ; 3 => x,y
            SET('a', 'b', 'c') ; text ; 'c,a' => a,c ; '' =>
            POINT ; bytes ; POINT(0, 0) => AAAAAAEBAAAAAAAAAAAAAAAAAAAAAAAAAA==
            JSON ; text ; '{"a": [1, -70000, true, null, "é\\\\n"], "bb": {}}' => {"a": [1, -70000, true, null, "é\\n"], "bb": {}}
            JSON ; json ; '{"a": [1, -70000, null, "é\\\\n"]}' => {"a":[1,-70000,null,"é\\n"]} ; 'null' => null
            """;

    @ParameterizedTest
    @EnumSource(Flavor.class)
    void everyTypeArrivesAlikeByCopyAndByBinlog(Flavor flavor) {
        String uuids = "UUID ; text ; '123e4567-e89b-12d3-a456-426614174000' => 123e4567-e89b-12d3-a456-426614174000";
        List<List<String>> cases = (CASES + (flavor == Flavor.MARIADB ? uuids : ""))
                .lines()
                .map(line -> List.of(line.split(" ; ", -1)))
                .toList();
        try (SourceFixture source = new SourceFixture(flavor)) {
            source.execute("CREATE TABLE t (id INT PRIMARY KEY, "
                    + each(cases, (column, parts) -> "c" + column + " " + parts.get(0), ", ") + ") CHARSET utf8mb4");
            source.declare(
                    "t", "id: int, " + each(cases, (column, parts) -> "c" + column + ": '" + parts.get(1) + "'", ", "));
            insert(source, cases, 0);
            try (var run = source.run()) {
                source.awaitCopies(run, 1);
                insert(source, cases, 2);
                run.expect(() -> assertThat(source.staging.table("t").size()
                                + source.staging.rejects().size())
                        .isEqualTo(4));
            }
            assertThat(source.staging.rejects()).isEmpty();
            assertThat(source.staging.table("t"))
                    .isEqualTo(IntStream.range(0, 4)
                            .mapToObj(id -> id + "|"
                                    + each(
                                            cases,
                                            (column, parts) ->
                                                    side(parts, id, 1).replace('_', ' '),
                                            "|"))
                            .toList());
        }
    }

    @Test
    void binaryJsonIsSpelledAsTheServerSpellsIt() {
        try (SourceFixture source = new SourceFixture(Flavor.MYSQL)) {
            source.execute("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, doc JSON)");
            source.declare("t", "id: int, doc: text");
            try (var run = source.run()) {
                source.awaitCopies(run, 1);
                source.execute("""
                        INSERT INTO t (doc) VALUES
                        ('[1.0, -0.0, 0.1, 2e23, 1e14, 1e15, 1.5e15, 1234567890123456.7, 1e-5, 1.25e-14, 1e-15, 1e-16, 1.5e300]'),
                        ('[18446744073709551615, -9223372036854775808, 65535, "\\\\u0001\\\\"\\\\\\\\/"]'), ('"text"'), ('null'),
                        (JSON_ARRAY(1.50, DATE '2026-02-03', TIME '-01:02:03.5', TIMESTAMP '2026-02-03 09:00:00', x'cafe')),
                        (JSON_OBJECT('big', REPEAT('x', 70000), 'after', JSON_ARRAY(100000, 1)))""");
                run.expect(() -> assertThat(source.staging.table("t")).hasSize(6));
                assertThat(source.staging.table("t")).isEqualTo(source.database.rows("SELECT * FROM t"));
            }
        }
    }

    @Test
    void aValueThatDoesNotFitRejectsItsRowOnBothPaths() {
        try (SourceFixture source = new SourceFixture(Flavor.MYSQL)) {
            source.execute("CREATE TABLE t (id INT PRIMARY KEY, flag TINYINT(1))", "INSERT INTO t VALUES (1, 4)");
            source.declare("t", "id: int, flag: boolean");
            try (var run = source.run()) {
                source.awaitCopies(run, 1);
                source.execute("INSERT INTO t VALUES (2, 4), (3, 1)");
                source.expect(run, "t", "3|true");
                assertThat(source.staging.rejects()).hasSize(2).containsOnly("flag: \"4\" is not true or false");
            }
        }
    }

    private static void insert(SourceFixture source, List<List<String>> cases, int firstId) {
        for (int id : List.of(firstId, firstId + 1)) {
            source.execute(
                    "SET sql_mode = '', time_zone = '+05:30'",
                    "INSERT INTO t VALUES (" + id + ", " + each(cases, (column, parts) -> side(parts, id, 0), ", ")
                            + ")");
        }
    }

    private static String side(List<String> parts, int id, int side) {
        return parts.get(Math.min(2 + id % 2, parts.size() - 1))
                .split("=>", -1)[side]
                .strip();
    }

    private static String each(
            List<List<String>> cases, BiFunction<Integer, List<String>, String> text, String between) {
        return IntStream.range(0, cases.size())
                .mapToObj(column -> text.apply(column, cases.get(column)))
                .collect(joining(between));
    }
}
