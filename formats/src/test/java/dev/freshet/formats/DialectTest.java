package dev.freshet.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.formats.infer.SurveyedFile;
import dev.freshet.records.spec.Dialect;
import dev.freshet.records.spec.FileFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Dumps and reports: what a file plainly shows is used, and what it leaves in doubt is asked for. */
class DialectTest {
    private static final String[] COLUMNS = {"id: int", "name: text", "born: date"};
    private static final ReadSettings OPEN = settings(Dialect.OPEN);
    /** More than the sample holds. */
    private static final String MANY_ROWS = "0,plain,2026-01-01\n".repeat(20_000);

    @TempDir
    Path folder;

    @Test
    void aDumpShowsItsEscapes() throws IOException {
        Reading reading = read(
                "id\tname\tborn\n1\t\\N\t\\N\n2\t\t\\N\n3\t\"B\"\t\\N\n4\tC:\\\\new\\tx\\\ny\\\tz\t\\N\n5\t\\\\N\t\\N\n\\.\n",
                OPEN);

        assertThat(reading.rows()).containsExactly("1|∅|∅", "2||∅", "3|\"B\"|∅", "4|C:\\new\tx\ny\tz|∅", "5|\\N|∅");
        assertThat(reading.notes()).last().isEqualTo("0|∅|7");
        assertThat(reading.refusals()).isEmpty();
    }

    @Test
    void aDumpMayQuoteItsTextAndEndAValueWithALineEnd() throws IOException {
        assertThat(read("id,born,name\n1,\\N,\"a \\\"b\\\", c\\\\\"\n2,\\N,\"\\\nd\"\n3,\\N,\"\"\n", OPEN)
                        .rows())
                .containsExactly("1|a \"b\", c\\|∅", "2|\nd|∅", "3||∅");
        assertThat(read("id\tborn\tname\n1\t\\N\tend\\\n\n2\t\\N\tx\n", OPEN).rows())
                .containsExactly("1|end\n|∅", "2|x|∅");
    }

    @Test
    void backslashesAreTextWhereNothingSaysOtherwise() throws IOException {
        assertThat(read("id,name,born\n1,C:\\new\\,\n2,\"D:\\\",\n3,\\\\server\\Notes,\n", OPEN)
                        .rows())
                .containsExactly("1|C:\\new\\|∅", "2|D:\\|∅", "3|\\\\server\\Notes|∅");
        assertThat(read("id,name,born\n1,\\N,\n", settings(Dialect.OPEN.withEscapes(false)))
                        .rows())
                .containsExactly("1|\\N|∅");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    1,\\N,                               | line 2: \\N may be NULL     | set escape: '\\' or escape: none
                    1,"a \\"b\\"",                       | line 2: the row is well    | set escape: '\\' or escape: none
                    1,a\\,b,2026-01-01                   | line 2: the row is well    | set escape: '\\' or escape: none
                    1,a\\\\b,~MANY2,c,\\N                | line 2: a backslash may    | set escape: '\\' or escape: none
                    1,\\N,\\N~MANY2,AC\\DC,              | line 20003 has a backslash | escape: none and nulls: ['\\N']
                    1,NULL,~MANY2,a,NULL                 | line 2: NULL may be text   | set nulls: ["NULL"] or nulls: []
                    MANY1,"Big,~2,Mallet,~3,Peg 12",     | line 20002: a quote may    | set quote: none
                    1,a,~2,b,~3,Total,                   | line 4 holds the totals    | set footer: 1
                    """)
    void whatHasTwoReadingsIsAskedForHoweverLateItComes(String rows, String finding, String setting)
            throws IOException {
        String content = "id,name,born\n" + rows.replace("~", "\n").replace("MANY", MANY_ROWS) + "\n";

        assertThat(Reading.refusal(folder.resolve("export"), content, OPEN)).contains(finding, setting);
    }

    @ParameterizedTest
    @ValueSource(strings = {"C:\\\\tmp\\\\new", "one\\ntwo", "a\\tb"})
    void aDumpWithNoEscapedNullIsAskedAbout(String value) throws IOException {
        String content = "id\tname\tborn\n" + MANY_ROWS.replace(',', '\t') + "1\t" + value + "\tNULL\n";

        assertThat(Reading.refusal(folder.resolve("export"), content, OPEN))
                .contains("line 20002: a backslash may escape", "set escape: '\\'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"C:\\temp\\new", "\\\\nas\\temp", "CORP\\tom or CORP\\ann", "see D:\\reports"})
    void tabbedTextMayHoldWhatNoDumpWrites(String value) throws IOException {
        assertThat(read("id\tname\tborn\n1\t" + value + "\t\n", OPEN).rows()).containsExactly("1|" + value + "|∅");
    }

    @Test
    void bareWordsAreNullOnlyWhereTextIsQuotedForBeingText() throws IOException {
        assertThat(read("id,name,born\n1,NULL,\n2,\"Smith, Jr\",\n3,NA,\n", OPEN)
                        .rows())
                .containsExactly("1|NULL|∅", "2|Smith, Jr|∅", "3|NA|∅");
        assertThat(read("id,name,born\n1,NA,NA\n2,\"Ann\",NA\n3,\"NA\",NA\n", OPEN)
                        .rows())
                .containsExactly("1|∅|∅", "2|Ann|∅", "3|NA|∅");
    }

    @ParameterizedTest
    @CsvSource({"'', \"plain\", NULL", "'', \"plain\", NA", "'--,----,----', plain, NULL"})
    void aNullWordThatComesLateIsNotTakenForText(String rule, String text, String word) throws IOException {
        String content = "id,name,born\n" + rule + "\n" + MANY_ROWS.replace("plain", text) + "1," + word + ",\n";

        assertThat(Reading.refusal(folder.resolve("export"), content, OPEN)).contains("set nulls: [\"" + word + "\"]");
    }

    @Test
    void aSurveyTakesNoLineOfAQuotedValueForTheHeader() throws IOException {
        String content = "\"1\",\"a\"\n\"2\",\"b\"\n\"3\",\"one\ntwo\tthree\"\n\"4\",\"c\\\"\"\n";

        assertThat(SurveyedFile.of(Files.writeString(folder.resolve("export"), content), null)
                        .columns())
                .containsExactly("column_1", "column_2");
    }

    @Test
    void aDrawnTableQuotesNothing() throws IOException {
        assertThat(read(" id |  name   \n----+---------\n  1 | \"Hero\"\n  2 | \"Q\" a\\b\n  3 | A+\n", OPEN)
                        .rows())
                .containsExactly("1|\"Hero\"|∅", "2|\"Q\" a\\b|∅", "3|A+|∅");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {" id | name ~----+------~  1 | one +~    | two~", " name | id ~------+----~ one +|  1~ two  | ~"
            })
    void aValueThatPsqlDrawsOnSeveralLinesIsNotTakenForRows(String report) throws IOException {
        assertThat(Reading.refusal(folder.resolve("export"), report.replace("~", "\n"), OPEN))
                .contains("line 3", "psql --csv");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pen,1,2.50~ink,2,7.50~All,3,10.00",
                "pen,1,2.50~ink,2,7.50~NULL,3,10.00",
                "pen,1,2.50~ink,2,7.50~Total,2,10.00",
                "pen,1,2.5~pen Total,1,2.5~ink,2,7.5~ink Total,2,7.5~Grand Total,3,10",
                "Total Wine,1,2.5~ink,2,7.5~Total,3,10",
                "pen,,0.1~ink,,0.2~Total,,0.30000000000000004"
            })
    void totalsAreKnownAsEachProgramWritesThem(String rows) throws IOException {
        ReadSettings settings = Reading.keyless("item: text", "qty: int", "amount: double");

        assertThat(Reading.refusal(folder.resolve("export"), "item,qty,amount\n" + rows.replace("~", "\n"), settings))
                .contains("set footer: 1");
    }

    @Test
    void hexadecimalIsKnownThoughTheFirstRowsHaveNoBytes() throws IOException {
        String content = "id,data\n" + "1,\n".repeat(5_000) + "2,0x1F2E3D\n3,aGk=\n";

        assertThat(read(content, Reading.keyless("id: int", "data: bytes")).rows())
                .endsWith("2|Hy49", "3|aGk=");
    }

    @Test
    void onlyKeysThatHaveLostDigitsAreRefused() throws IOException {
        Reading reading = read(
                "code\n1E+5\n1e+05\n4.00638e+12\n4.00638E+012\n",
                Reading.settings(FileFormat.DETECTED, List.of("code"), "code: text"));

        assertThat(reading.rows()).containsExactly("1E+5", "1e+05");
        assertThat(reading.refusals()).hasSize(2);
    }

    @Test
    void aClueIsSeenAtEveryOffset() throws IOException {
        for (int padding = 0; padding < 140; padding++) {
            String above = "id,born,name\n" + "0,,plain\n".repeat(5_000) + "1,," + "x".repeat(padding) + "\n";
            for (String last : List.of("2,,\\N", "2,NULL,NULL", "2,null,null\n3,," + "é".repeat(200))) {
                assertThat(Reading.refusal(folder.resolve("export"), above + last, OPEN))
                        .contains("line 5003: ");
            }
        }
    }

    @Test
    void theWordNullIsTextUnlessTheFileShowsOtherwise() throws IOException {
        assertThat(read("id,name,born\n1,NULL,\n2,Ann,\n", OPEN).rows()).containsExactly("1|NULL|∅", "2|Ann|∅");
        assertThat(read("id,name,born\n1,NULL,\n2,\"NULL\",NULL\n3,null,\n", OPEN)
                        .rows())
                .containsExactly("1|∅|∅", "2|NULL|∅", "3|null|∅");
        assertThat(read("id,name,born\n1,NULL,NULL\n", settings(new Dialect(null, null, List.of(), null)))
                        .rows())
                .containsExactly("1|NULL|∅");
    }

    @Test
    void declaredWordsAreNullInEveryColumn() throws IOException {
        ReadSettings settings = settings(new Dialect(null, null, List.of("-1", "0000-00-00", "n/a"), null));

        assertThat(read("id,name,born\n-1,n/a,0000-00-00\n-10,-1,n/a\n", settings)
                        .rows())
                .containsExactly("∅|∅|∅", "-10|∅|∅");
        assertThat(read("id,name,born\n1,\"n/a\",\"0000-00-00\"\n", settings).rows())
                .containsExactly("1|n/a|∅");
    }

    @Test
    void textThatMayBeMeantOtherwiseIsKeptAndToldOf() throws IOException {
        String allQuoted = "id,name,born\n\"1\",\" Ann \",\"\"\n\"2\",\"\",\"\"\n";
        Reading reading = read(allQuoted, OPEN);

        assertThat(reading.rows()).containsExactly("1| Ann |∅", "2||∅");
        assertThat(String.join("\n", reading.notices()))
                .contains("keeping the spaces around values of \"name\"", "set nulls: [\"\"]");
        assertThat(read(allQuoted, settings(Dialect.OPEN.withNullWord(""))).rows())
                .endsWith("2|∅|∅");
    }

    @Test
    void quotesInTabbedTextAreTextIfEveryLineIsARow() throws IOException {
        assertThat(read("id\tname\tborn\n1\t\"Big\t\n2\tPeg 12\"\t\n", OPEN).rows())
                .containsExactly("1|\"Big|∅", "2|Peg 12\"|∅");
        assertThat(read("id\tname\tborn\n1\t\"Big\" tent\t\n2\t\"Top\"\t\n", OPEN)
                        .rows())
                .containsExactly("1|\"Big\" tent|∅", "2|\"Top\"|∅");
        assertThat(read("id\tname\tborn\n1\t\"two\nlines\"\t\n", OPEN).rows()).containsExactly("1|two\nlines|∅");
        assertThat(read("id,name\n1,\"Dear Ann,\nwell, well\"\n2,\"a\nb,c\"\n", OPEN)
                        .rows())
                .containsExactly("1|Dear Ann,\nwell, well|∅", "2|a\nb,c|∅");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,name,born~--,----,----~1,Ann Lee,NULL~2,NULL,NULL~~(2 rows affected)~~Completion time: 2026-02-03T09:00:00",
                "id  ,name      ,born~----,----------,----~   1,Ann Lee   ,    ~   2,NULL      ,    ~~2 rows selected.",
                " id |  name   | born ~----+---------+------~  1 | Ann Lee | ~  2 |         | ~(2 rows)",
                "+----+---------+------+~| id | name    | born |~+----+---------+------+~|  1 | Ann Lee | NULL |~"
                        + "|  2 | NULL    | NULL |~+----+---------+------+~2 rows in set (0.00 sec)",
                "| id | name | born |~|---:|:-----|------|~| 1 | Ann Lee | |~| 2 | | |",
                "id|name|born~1|Ann Lee|~2||~(2 rows)"
            })
    void whatAClientDrawsAroundItsRowsIsLeftOut(String report) throws IOException {
        Reading reading = read(report.replace("~", "\r\n") + "\r\n", OPEN);

        assertThat(reading.rows()).containsExactly("1|Ann Lee|∅", "2|∅|∅");
        assertThat(reading.refusals()).isEmpty();
    }

    @Test
    void aRowOfSingleDashesIsNoRule() throws IOException {
        assertThat(read("code,city\n-,-\n", Reading.keyless("code: text", "city: text"))
                        .rows())
                .containsExactly("-|-");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    Total,3,$10.00                                       | 1
                    GRAND TOTAL:,,$10.00~,,~Printed on 3 February,,      | 2
                    ,3,$10.00                                            | 1
                    Subtotal,3,$10.00~Total,3,$10.00                     | 2
                    Trailer,2,                                           | 1
                    """)
    void totalsAreAskedAboutAndTheirFooterLeavesThemOut(String last, int footer) throws IOException {
        String[] columns = {"item: text", "qty: int", "amount: decimal(8,2)"};
        String content = "item,qty,amount\npen,1,$2.50\nink,2,$7.50\n\n" + last.replace("~", "\n");
        ReadSettings answered =
                Reading.settings(FileFormat.DETECTED.with(Dialect.OPEN.withFooter(footer)), List.of(), columns);

        assertThat(Reading.refusal(folder.resolve("export"), content, Reading.keyless(columns)))
                .contains("line 5 holds the totals", "set footer: " + footer);
        for (int chunkRows = 1; chunkRows < 7; chunkRows++) {
            for (String end : List.of("", "\n", "\n\n")) {
                Reading reading = read(content + end, answered.inChunksOf(chunkRows, 1 << 20));
                assertThat(reading.rows()).containsExactly("pen|1|2.50", "ink|2|7.50");
                assertThat(reading.refusals()).isEmpty();
            }
        }
    }

    @Test
    void aRowThatIsOnlyCalledTotalLoads() throws IOException {
        assertThat(read(
                                "id,name,price\n1,Shell,5\n2,Esso,6\n3,Total,7\n",
                                Reading.keyless("id: int", "name: text", "price: int"))
                        .rows())
                .hasSize(3);
    }

    @Test
    void aThirdRowIsNoTotalOfTheIdsAboveIt() throws IOException {
        assertThat(read("name,id\na,1\nb,2\n,3\n", OPEN).rows()).hasSize(3);
    }

    @Test
    void nulBytesBeforeALaterLineAreNoPartOfIt() throws IOException {
        assertThat(read("name,id\nAnn,1\n\0\0Bo,2\n\0\"C\ny\",3\n", OPEN).rows())
                .containsExactly("1|Ann|∅", "2|Bo|∅", "3|C\ny|∅");
    }

    @Test
    void nulBytesBeforeTheHeaderAreSkippedHoweverMany() throws IOException {
        assertThat(read("\0".repeat(9 << 20) + "id,name,born\n1,Ann,\n", OPEN).notes())
                .containsExactly("0|∅|2");
    }

    @Test
    void aKeyThatASpreadsheetHasCutIsRefused() throws IOException {
        for (String type : List.of("bigint", "text", "decimal(20,0)")) {
            Reading reading = read(
                    "ean;weight\n4.00638E+12;1\n4,00638E+12;1\n4E+12;1\n4006381333931;4.00638E+12\n",
                    Reading.settings(FileFormat.DETECTED, List.of("ean"), "ean: " + type, "weight: text"));

            assertThat(reading.rows()).containsExactly("4006381333931|4.00638E+12");
            assertThat(reading.refusals())
                    .hasSize(3)
                    .allMatch(refusal -> refusal.contains("a spreadsheet has dropped"));
        }
    }

    @Test
    void anOperationMayBeItsLetter() throws IOException {
        ReadSettings keyed = Reading.settings(FileFormat.DETECTED, List.of("id"), "id: int");

        assertThat(read("_op,id\nI,1\nu,1\nD,1\nX,1\n", keyed).notes()).containsExactly("0|∅|2", "1|∅|3", "2|∅|4");
    }

    private static ReadSettings settings(Dialect dialect) {
        return Reading.settings(FileFormat.DETECTED.with(dialect), List.of(), COLUMNS);
    }

    private Reading read(String content, ReadSettings settings) throws IOException {
        return Reading.of(folder.resolve("export"), content, settings);
    }
}
