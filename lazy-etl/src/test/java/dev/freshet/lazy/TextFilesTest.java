package dev.freshet.lazy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.lazy.Archive.Result;
import dev.freshet.lazy.format.Format;
import dev.freshet.lazy.text.CopybookFileFormat;
import dev.freshet.lazy.text.TextFileFormat;
import dev.freshet.pipeline.copybook.Copybook;
import dev.freshet.records.fixed.FixedFormat;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TextFilesTest {
    private static final Format CSV = TextFileFormat.csv(TextFileFormat.ALL_ROWS, null);
    private static final Format JSON_LINES = TextFileFormat.jsonLines(TextFileFormat.ALL_ROWS, null);

    private Archive archive;

    @BeforeEach
    void makeArchive(@TempDir Path folder) throws IOException {
        archive = new Archive(folder);
    }

    @Test
    void foldersNamesPickFilesWhoseColumnsAreMatchedByName() throws IOException {
        put("day=2026-02-03/shop=New%20York/a.csv", "id,amount,uri,paid\n1,10,x,true\n2,5,,false\n");
        put("day=2026-02-04/shop=007/b.csv", "Amount;ID;Sold At;day\n1,25;3;2026-02-04 09:00:00;2026-01-01\n");
        put("day=2026-02-05/shop=007/header-only.csv", "id,amount\n");
        put("month=02/c.jsonl", "{\"id\": 4, \"at\": \"2026-02-05T10:00:00+01:00\"}\n");
        try (LazyRepository repository = open(CSV, JSON_LINES)) {
            Result picked =
                    Archive.ask(repository, "select sum(amount), min(shop) from csv.dataview where day < '2026-02-04'");

            assertThat(picked.rows()).containsExactly("15.00|New York");
            assertThat(picked.files()).containsExactly("day=2026-02-03/shop=New%20York/a.csv");
            assertThat(Archive.ask(
                                    repository,
                                    "select id, amount, shop, uri_in_file, paid, sold_at::text, day_in_file::text from csv.dataview order by 1")
                            .rows())
                    .containsExactly(
                            "1|10.00|New York|x|true|null|null",
                            "2|5.00|New York|null|false|null|null",
                            "3|1.25|007|null|null|2026-02-04 09:00:00|2026-01-01");
            assertThat(Archive.ask(repository, "select month + id, \"at\"::text from jsonl.dataview")
                            .rows())
                    .containsExactly("6|2026-02-05 09:00:00+00");
        }
    }

    @Test
    void whatOnlyLateRowsShowCountsFromTheFirstQuery() throws IOException {
        putLateSurprises();
        try (LazyRepository lazy = open(CSV, JSON_LINES);
                LazyRepository eager = LazyRepository.open(
                        archive.settings(0, Map.of(), CSV, JSON_LINES).loading(true))) {
            for (LazyRepository repository : List.of(lazy, eager)) {
                assertThat(Archive.ask(repository, "select n, zip < '9' from csv.dataview where uri = 'early.csv'")
                                .rows())
                        .containsExactly("1.00|true");
                assertThat(Archive.ask(repository, "select sum(n), min(zip) from csv.data")
                                .rows())
                        .containsExactly("5001.50|02134");
                assertThat(Archive.ask(repository, "select sum(n), sum(m) from jsonl.data")
                                .rows())
                        .containsExactly("5001|2");
            }
        }
    }

    @Test
    void columnsAreFoundOnceAndOnlyForAQueryThatNamesTheData() throws IOException {
        putLateSurprises();
        try (LazyRepository repository = open(CSV, JSON_LINES)) {
            assertThat(logOf(repository, "from csv.files")).doesNotContain("columns");
            assertThat(logOf(repository, "describe csv.data")).contains("read 2 files for their columns");
            assertThat(logOf(repository, "select max(n) from csv.data")).doesNotContain("columns");

            put("late.csv", "n\n2\n");
            assertThat(logOf(repository, "from csv.data")).contains("read 1 files for their columns");
            assertThat(Archive.ask(repository, "select sum(n) from csv.data").rows())
                    .containsExactly("3");
        }
    }

    @Test
    void aFileThatBeliesItsSampleIsLeftOutUntilTheColumnsHoldIt() throws IOException {
        putLateSurprises();
        try (LazyRepository repository = open(TextFileFormat.csv(200, null), TextFileFormat.jsonLines(200, null))) {
            Result result = Archive.ask(
                    repository, "select sum(n) from (select n from csv.data union all select n from jsonl.data)");

            assertThat(result.rows()).containsExactly("1");
            assertThat(String.join("\n", result.report().leftOut()))
                    .matches("late.csv: line 5002: .*\nlate.jsonl: only its later rows have \"m\".*");

            put("fraction.csv", "n\n0.25\n");
            assertThat(Archive.ask(repository, "select sum(n) from csv.data").rows())
                    .containsExactly("5001.75");
        }
    }

    @Test
    void aFileWithABadRowIsLeftOutAndItsLineNamed() throws IOException {
        put("good.csv", "a,b\n1,2\n");
        put("bad.csv", "a,b\n1,2\n3,4\n5,6,7\n");
        try (LazyRepository repository = open(CSV)) {
            Result result = Archive.ask(repository, "select count(*) from csv.data");

            assertThat(result.rows()).containsExactly("1");
            assertThat(result.report().leftOut()).singleElement().asString().startsWith("bad.csv: line 4: ");
        }
    }

    @Test
    void aTableThatIsMissingIsExplainedByTheFileThatWasLeftOut() throws IOException {
        put("void.csv", "");
        try (LazyRepository repository = open(CSV)) {
            assertThatThrownBy(() -> Archive.ask(repository, "from csv.data"))
                    .hasMessageContainingAll("no table", "left out void.csv: it is empty");
        }
    }

    @Test
    void aCopybookDescribesTheFilesThatNoOtherFormatKnows() throws IOException {
        Path copybook = put("sale.cpy", """
                       01 SALE.
                          05 SHOP-NAME PIC X(3).
                          05 AMOUNT    PIC S9(3)V99 COMP-3.
                """);
        FixedFormat fixed = FixedFormat.of(Copybook.read(copybook, Copybook.BinarySize.IBM), null);
        archive.put("day=2026-02-03/SALES", HexFormat.of().parseHex("C1C2C301250C" + "C4C5C600100D"));
        archive.put("day=2026-02-04/SALES", HexFormat.of().parseHex("C1C2C399900C"));
        for (int run = 0; run < 2; run++) {
            try (LazyRepository repository = open(new CopybookFileFormat(copybook, fixed, Charset.forName("IBM037")))) {
                Result result = Archive.ask(
                        repository,
                        "select shop_name, amount from copybook.dataview where day = '2026-02-03' order by 1");

                assertThat(result.rows()).containsExactly("ABC|12.50", "DEF|-1.00");
                assertThat(result.files()).hasSize(1);
                assertThat(result.report().hits()).isEqualTo(run);
                assertThat(result.report().leftOut()).isEmpty();
            }
        }
    }

    private void putLateSurprises() throws IOException {
        put("early.csv", "n,zip\n1,10001\n");
        put("late.csv", "n,zip\n" + "1,10001\n".repeat(5_000) + "0.5,02134\n");
        put("late.jsonl", "{\"n\": 1}\n".repeat(5_000) + "{\"n\": 1, \"m\": 2}\n");
    }

    private static String logOf(LazyRepository repository, String sql) {
        return Archive.ask(repository, sql).report().log().toString();
    }

    private Path put(String uri, String text) throws IOException {
        return archive.put(uri, text.getBytes(UTF_8));
    }

    private LazyRepository open(Format... formats) {
        return LazyRepository.open(archive.settings(Archive.ROOMY, Map.of(), formats));
    }
}
