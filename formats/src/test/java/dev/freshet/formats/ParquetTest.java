package dev.freshet.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.formats.input.FilePosition;
import dev.freshet.records.FreshetException;
import dev.freshet.records.bytes.Digest;
import dev.freshet.records.spec.Dialect;
import dev.freshet.records.spec.FileFormat;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetTest {
    private static final String MANY_ROWS = "SELECT range AS id, 'row ' || range AS note FROM range(20000)";

    @TempDir
    Path folder;

    @Test
    void everyTypeKeepsItsValue() {
        Path file = export("""
                SELECT true ok, -5::TINYINT i, 18446744073709551615::UBIGINT u, -12.5::DECIMAL(9,2) m,
                  '-0.12345678901234567890123456789012345678'::DECIMAL(38,38) n, 0.1::FLOAT f, '-0.0'::DOUBLE x, 'é' t,
                  '\\xFF\\x00'::BLOB raw, DATE '0001-01-01' d, TIMESTAMP '9999-12-31 23:59:59.999999' c,
                  TIMESTAMPTZ '2026-02-03 09:00:00+01' z, TIME '09:30:00' tod, '{"a": 1.50}'::JSON doc
                UNION ALL BY NAME SELECT '' t, ''::BLOB raw UNION ALL BY NAME SELECT NULL t""");
        ReadSettings settings = Reading.keyless(
                "ok: boolean",
                "i: int",
                "u: decimal(20,0)",
                "m: decimal(9,2)",
                "n: decimal(38,38)",
                "f: double",
                "x: double",
                "t: text",
                "raw: bytes",
                "d: date",
                "c: timestamp",
                "z: instant",
                "tod: text",
                "doc: json");

        assertThat(Reading.of(file, settings).rows())
                .containsExactly(
                        "true|-5|18446744073709551615|-12.50|-0.12345678901234567890123456789012345678|0.1|0.0|é|/wA=|"
                                + "0001-01-01|9999-12-31T23:59:59.999999|2026-02-03T08:00:00Z|09:30:00|{\"a\":1.50}",
                        "∅|∅|∅|∅|∅|∅|∅|||∅|∅|∅|∅|∅",
                        "∅|∅|∅|∅|∅|∅|∅|∅|∅|∅|∅|∅|∅|∅");
    }

    @Test
    void aColumnMayHaveAnyTypeThatItsValuesFit() {
        Path file = export("""
                SELECT 7 a, 2.5::DECIMAL(4,1) b, 2e23::DOUBLE c, 3::DOUBLE d, '12' e, 'né'.encode() f, 12.5::DECIMAL(4,2) g,
                  TIMESTAMP '2026-02-03 09:00:00' h, TIMESTAMPTZ '2026-02-03 09:00:00Z' i, TIMESTAMP '2026-02-03' j,
                  DATE '2026-02-03' k, '[1, 2]' l, 1 m""");
        ReadSettings settings = inTokyo(
                "a: decimal(5,2)",
                "b: decimal(5,3)",
                "c: decimal(30,0)",
                "d: int",
                "e: int",
                "f: text",
                "g: text",
                "h: instant",
                "i: timestamp",
                "j: date",
                "k: json",
                "l: json",
                "m: boolean");

        assertThat(Reading.of(file, settings).rows())
                .containsExactly(
                        "7.00|2.500|200000000000000000000000|3|12|né|12.50|2026-02-03T00:00:00Z|2026-02-03T18:00:00|"
                                + "2026-02-03|\"2026-02-03\"|[1,2]|true");
    }

    @Test
    void aValueThatDoesNotFitRejectsItsRowByNumber() {
        Path file = export("""
                SELECT 'NaN'::DOUBLE x UNION ALL BY NAME SELECT 1 i UNION ALL BY NAME SELECT 3000000000 i
                UNION ALL BY NAME SELECT 'long' t UNION ALL BY NAME SELECT 1.25 m
                UNION ALL BY NAME SELECT DATE 'infinity' d UNION ALL BY NAME SELECT DATE '10000-01-01' d
                UNION ALL BY NAME SELECT TIMESTAMP '0002-01-01 (BC) 00:00:00' c UNION ALL BY NAME SELECT '\\xFF'::BLOB b
                UNION ALL BY NAME SELECT ['NaN'::DOUBLE] j UNION ALL BY NAME SELECT repeat('x', 9000000) t
                UNION ALL BY NAME SELECT 2 i""");
        Reading reading = Reading.of(
                file,
                Reading.keyless(
                        "i: int",
                        "x: double",
                        "t: varchar(3)",
                        "m: decimal(5,1)",
                        "d: date",
                        "c: timestamp",
                        "b: text",
                        "j: json"));

        assertThat(reading.notes()).containsExactly("0|∅|2", "0|∅|12");
        assertThat(reading.refusals())
                .map(refusal -> refusal.split(":", -1)[0])
                .containsExactly(
                        "1 x",
                        "3 i",
                        "4 t",
                        "5 m",
                        "6 d",
                        "7 d",
                        "8 c",
                        "9 b",
                        "10 j",
                        "11 the row is over the limit of 8388608 bytes");
        assertThat(reading.unreadable().get(1).text()).startsWith("{\"x\":null,\"i\":3000000000,");
    }

    @Test
    void nestedValuesAreReadByPathOrWhole() {
        Path file = export("""
                SELECT {'Name': 'a"b', 'address': {'zipCode': 7, 'since': DATE '2026-02-03'}} customer,
                  [{'at': TIMESTAMPTZ '2026-02-03 09:00:00.5Z', 'raw': '\\xFF'::BLOB, 'sizes': [0.1::FLOAT, NULL]}, NULL] items,
                  MAP {1: 1234567890123456.78::DECIMAL(18,2)} prices, {'x': 1} unread
                UNION ALL BY NAME SELECT [] items""");
        Reading reading = Reading.of(
                file,
                Reading.keyless(
                        "customer_name: text",
                        "customer_address_zip_code: int",
                        "customer_address: json",
                        "items: json",
                        "prices: json"));

        assertThat(reading.rows())
                .containsExactly(
                        "a\"b|7|{\"zipCode\":7,\"since\":\"2026-02-03\"}|"
                                + "[{\"at\":\"2026-02-03T09:00:00.5Z\",\"raw\":\"/w==\",\"sizes\":[0.1,null]},null]|{\"1\":1234567890123456.78}",
                        "∅|∅|∅|[]|∅");
        assertThat(reading.notices()).singleElement().asString().endsWith("no column for: \"unread.x\"");
    }

    @Test
    void timesAreCutAndNeverRounded() throws IOException {
        assertThat(Reading.of(
                                resource("arrow"),
                                inTokyo("utc: instant", "local: timestamp", "times: json", "nothing: int"))
                        .rows())
                .containsExactly(
                        "2023-11-14T22:13:20.123456Z|2023-11-14T22:13:20.123456|"
                                + "[\"2023-11-14T22:13:20.123456Z\",\"1969-12-31T23:59:59.999999Z\"]|∅",
                        "1969-12-31T23:59:59.999999Z|1969-12-31T23:59:59.999999|∅|∅");
        assertThat(Reading.of(resource("int96"), inTokyo("at: instant", "far: timestamp"))
                        .rows())
                .containsExactly(
                        "2023-11-14T22:13:20.123456Z|9999-12-31T00:00:00",
                        "1969-12-31T23:59:59.999999Z|0001-01-01T00:00:00");
    }

    @Test
    void aDecimalThatWouldLoseDigitsIsRefused() throws IOException {
        assertThat(refusal(resource("arrow"), "huge: text")).contains("\"huge\" holds decimals of over 38 digits");
    }

    @Test
    void changesNameTheirOperationAndLeaveOtherColumnsUnchanged() {
        Path file = export("""
                FROM (VALUES ('U', 1, 2::DOUBLE, TIMESTAMPTZ '2026-02-03 09:00:00Z'), ('delete', 2, 'NaN'::DOUBLE, NULL))
                  t(_op, "Item ID", unitPrice, _source_time)""");
        Reading reading = Reading.of(
                file,
                Reading.settings(
                        FileFormat.DETECTED,
                        List.of("item_id"),
                        "item_id: int not null",
                        "note: text",
                        "unit_price: double"));

        assertThat(reading.rows()).containsExactly("1|∅|2.0", "2|∅|∅");
        assertThat(reading.notes()).containsExactly("1|2026-02-03T09:00:00Z|1", "2|∅|2");
        assertThat(reading.chunks().get(0).unchanged().columns(0).stream()).containsExactly(1);
    }

    @Test
    void columnsAreCheckedAsAHeaderIs() {
        Path file = export("SELECT 1 id, 2 amuont");

        assertThat(refusal(file, "id: int", "amount: int")).contains("misspelling");
        assertThat(refusal(file, "id: int", "name: text not null")).contains("the file lacks \"name\"");
        assertThat(refusal(file, "name: text")).contains("it has none of the columns");
    }

    @Test
    void textHasNoDialect() {
        Path file = export("SELECT unnest(['NULL', '\\N', 'a\\tb', ' \"q\" ', 'Total']) t");
        FileFormat forCsv = FileFormat.DETECTED
                .with(Dialect.OPEN.withEscapes(true).withNullWord("NULL").withFooter(1))
                .withEncoding(ISO_8859_1);

        assertThat(Reading.of(file, Reading.settings(forCsv, List.of(), "t: text"))
                        .rows())
                .containsExactly("NULL", "\\N", "a\\tb", " \"q\" ", "Total");
    }

    @Test
    void aFileIsKnownByItsContentAndAPathIsNoPattern() throws IOException {
        Files.createDirectory(folder.resolve("id=9"));
        Duck.export("SELECT 2 id", folder.resolve("id=9/it's a.csv"));
        for (String name : List.of("id=9/it's *.csv", "id=9/it's [a].csv", "id=9/\\?", "id=9/plain.gz")) {
            Path file = Files.move(export("SELECT 1 id"), folder.resolve(name));
            assertThat(Reading.of(file, Reading.keyless("id: int")).rows())
                    .as(name)
                    .containsExactly("1");
        }
        assertThat(Reading.of(folder.resolve("text"), "PAR1,PAR2\n1,2\n", Reading.keyless("par1: int"))
                        .rows())
                .containsExactly("1");
    }

    @Test
    void aFileThatIsNotWholeIsRefused() throws IOException {
        Path file = Duck.export(MANY_ROWS, folder.resolve("rows.parquet"), "ROW_GROUP_SIZE 2048");
        byte[] whole = Files.readAllBytes(file);
        byte[] overwritten = whole.clone();
        int lastGroup = Integer.parseInt(Duck.rows("SELECT max(data_page_offset) FROM parquet_metadata('" + file + "')")
                .get(0));
        Arrays.fill(overwritten, lastGroup, lastGroup + 100, (byte) -1);

        assertThat(refusal(Files.write(file, Arrays.copyOf(whole, whole.length - 1)), "id: int"))
                .contains("cut short");
        assertThat(refusal(Files.write(file, new byte[0]), "id: int")).contains("cut short");
        assertThat(refusal(Files.writeString(file, "id\n1\n"), "id: int")).contains("it is not Parquet");
        assertThat(refusal(Files.write(file, overwritten), "id: int")).contains("it is damaged");
        assertThatThrownBy(() -> Reading.of(file, Reading.keyless("id: int"))).hasMessageContaining("it is damaged");
    }

    @Test
    void aPageThatFailsItsChecksumIsRefused() throws IOException {
        Path file = resource("arrow");
        Files.writeString(file, Files.readString(file, ISO_8859_1).replace("checked text", "changed text"), ISO_8859_1);

        assertThat(refusal(file, "note: text")).contains("column \"note\" fails its checksum");
    }

    /** Senders have stored such hashes, so a change here would load their files again. */
    @Test
    void positionsAndHashesDependOnTheRowsAlone() {
        Path snappy = export(MANY_ROWS);
        Path zstd = Duck.export(MANY_ROWS, folder.resolve("zstd"), "COMPRESSION zstd", "ROW_GROUP_SIZE 2048");
        MessageDigest first = Digest.sha256();
        MessageDigest second = Digest.sha256();

        try (ChangeReader reader = ChangeReader.open(snappy, Reading.keyless("id: int"), first);
                ChangeReader resumed = ChangeReader.open(zstd, Reading.keyless("note: text"), second)) {
            reader.nextChunk(5_000);
            FilePosition reached = reader.position();
            assertThat(resumed.skipTo(reached)).isTrue();
            assertThat(HexFormat.of().formatHex(second.digest()))
                    .isEqualTo(HexFormat.of().formatHex(first.digest()))
                    .startsWith("cb0181ed0c0fc392d8201f563693c762");
            assertThat(Reading.rest(resumed).rows()).hasSize(15_000).startsWith("row 5000");
        }
    }

    private Path export(String query) {
        return Duck.export(query, folder.resolve("rows.parquet"));
    }

    private Path resource(String name) throws IOException {
        try (InputStream bytes = getClass().getResourceAsStream("/parquet/" + name + ".parquet")) {
            return Files.write(folder.resolve(name + ".parquet"), bytes.readAllBytes());
        }
    }

    private static ReadSettings inTokyo(String... columns) {
        return ReadSettings.of(Reading.keyless(columns).source(), FileFormat.DETECTED, ZoneId.of("Asia/Tokyo"));
    }

    private static String refusal(Path file, String... columns) {
        return assertThatThrownBy(() -> ChangeReader.check(file, Reading.keyless(columns)))
                .isInstanceOf(FreshetException.class)
                .actual()
                .getMessage();
    }
}
