package dev.freshet.cli.authoring;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.cli.Invocation;
import dev.freshet.pipeline.sections.Pipeline;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever {@code init} prints must load the files that it was given, with the right values. */
class InitCommandTest {
    @TempDir
    Path folder;

    @ParameterizedTest(name = "{0} is {1}")
    @CsvSource(delimiter = '|', textBlock = """
            1 ; -20 ; NULL                               | bigint        | 1 ; -20
            10115 ; 01067                                | text          | 10115 ; 01067
            001.1 ; 250.0                                | text          | 001.1 ; 250.0
            +4915112345678 ; +33123456789                | text          | +4915112345678 ; +33123456789
            12E34 ; 15E02                                | text          | 12E34 ; 15E02
            192.168.100.200                              | text          | 192.168.100.200
            9223372036854775808                          | text          | 9223372036854775808
            4.5 ; 7                                      | decimal(18,2) | 4.50 ; 7.00
            1,234.5 ; (2.125)                            | decimal(18,3) | 1234.500 ; -2.125
            1.234,50 ; 1.234                             | decimal(18,2) | 1234.50 ; 1234.00
            12345678901234567890.5                       | decimal(38,2) | 12345678901234567890.50
            1.2399E+03 ; 2                               | decimal(18,2) | 1239.90 ; 2.00
            0.30000000000000004 ; 2e0                    | double        | 0.30000000000000004 ; 2.0
            5 ; n/a                                      | text          | 5 ; n/a
            TRUE ; no                                    | boolean       | true ; false
            2026-02-03 ; 4 Feb 2026                      | date          | 2026-02-03 ; 2026-02-04
            03/04/2026 ; 13/04/2026                      | date          | 2026-04-03 ; 2026-04-13
            2/3/26 ; 2/13/26                             | date          | 2026-02-03 ; 2026-02-13
            03/04/2026 ; 05/04/2026                      | text          | 03/04/2026 ; 05/04/2026
            2026-02-03 ; 0000-00-00                      | text          | 2026-02-03 ; 0000-00-00
            2026-02-03 09:00 ; 2026-02-04                | timestamp     | 2026-02-03T09:00:00 ; 2026-02-04T00:00:00
            2026-02-03T09:00:00+01:00                    | instant       | 2026-02-03T08:00:00Z
            """)
    void aColumnGetsTheTypeThatLosesNothing(String values, String type, String loaded) throws IOException {
        Path file = write("t.csv", "v\n\"" + values.replace(" ; ", "\"\n\"") + "\"\n", UTF_8);

        Path pipeline = init(file);

        assertThat(columns(pipeline)).containsExactly("v: " + type);
        assertThat(batch(pipeline, "t", file).stream().skip(1).filter(line -> !line.isEmpty()))
                .containsExactly(loaded.split(" ; ", -1));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            plain       | UTF-8        | City,Unit Price,Zip~Köln,1.5,01067~Graz,20,80100~
            german      | UTF-8        | Umsatz 2026;;~Stand;03.02.2026;~;;~City;Unit Price;Zip~Köln;1,5;01067~Graz;20;80100~;;~
            hinted      | UTF-8        | sep=;~City;UnitPrice;Zip~Köln;1,5;01067~Graz;20,0;80100
            unicode     | UTF-16       | City\tunit_price\tZip~Köln\t1.5\t01067~Graz\t20\t80100~
            typed       | UTF-8        | City, Unit Price, Zip~Köln, 1.5, 01067~~Graz, 20, 80100~
            indexed     | UTF-8        | ,City,Unit Price,Zip~0,Köln,1.5,01067~1,Graz,20,80100~
            trailing    | UTF-8        | City,Unit Price,Zip~Köln,1.5,01067,~Graz,20,80100,~
            long titles | UTF-8        | Sales~by city~in euros~~all year~City,Unit Price,Zip~Köln,1.5,01067~Graz,20,80100~
            json        | UTF-8        | {"city":"Köln","unitPrice":1.5,"zip":"01067"}~{"zip":"80100","city":"Graz","unitPrice":20}~
            array       | UTF-8        | [{"city":"Köln","unit":{"price":1.5},"zip":"01067"},~{"zip":"80100","city":"Graz","unit":{"price":20}}]
            report      | UTF-8        | City ,Unit Price,Zip  ~-----,----------,-----~Köln ,     $1.50,01067~Graz ,    $20.00,80100~~(2 rows affected)~
            """)
    void filesAsPeopleSaveThemGiveTheSameTable(String name, Charset encoding, String text) throws IOException {
        Path file = write("My Sales.txt", text.replace("~", "\r\n"), encoding);

        assertThat(batch(init(file), "my_sales", file))
                .as(name)
                .containsExactly("city,unit_price,zip", "Köln,1.50,01067", "Graz,20.00,80100");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            escape: '\\', quote: none | id\tname\tn~1\t\\N\t\\N~2\ta\\\\b\t5~ | 1,,~2,a\\b,5
            quote: none              | id\tname\tn~1\t"a\t4~2\tb"\t5~              | 1,""\"a",4~2,"b""\",5
            nulls: ['NULL']          | id,name,n~1,NULL,NULL~2,b,5~                 | 1,,~2,b,5
            footer: 1                | id,name,n~1,a,4~2,b,5~Total,,9~              | 1,a,4~2,b,5
            """)
    void theSettingsThatAFileShowsOrNeedsAreWritten(String settings, String text, String rows) throws IOException {
        Path file = write("t.txt", text.replace('~', '\n'), UTF_8);

        Path pipeline = init(file);

        assertThat(pipeline).content().contains("format: {" + settings + "}");
        assertThat(columns(pipeline)).containsExactly("id: bigint", "name: text", "n: bigint");
        assertThat(batch(pipeline, "t", file)).containsExactly(("id,name,n~" + rows).split("~", -1));
    }

    @Test
    void aFooterIsNotSetForAFileThatHasNone() throws IOException {
        Path totalled = write("t1.csv", "item,n\na,4\nb,5\nTotal,9\n", UTF_8);
        Path plain = write("t2.csv", "item,n\nc,6\n", UTF_8);

        assertThat(Invocation.of("init", totalled, plain).failedWith(1)).contains("sources of their own");
    }

    @Test
    void anEncodingIsAskedForAndWritten() throws IOException {
        Path file = write("t.csv", "city\nТверь\n", Charset.forName("windows-1251"));

        assertThat(Invocation.of("init", file).failedWith(1)).contains("line 2 is not UTF-8", "--encoding");
        String pipeline = Invocation.of("init", file, "--encoding", "windows-1251")
                .exitedWith(0)
                .out();
        assertThat(batch(write("pipeline.yaml", pipeline, UTF_8), "t", file)).containsExactly("city", "Тверь");
    }

    @Test
    void nestedObjectsAreFlattenedAndWhatCannotBeIsJson() throws IOException {
        Path file = write("t.json", """
                {"id":1,"customer":{"name":"Ann","address":{"zip":7}},"items":[1,2],"note":{"a":1}}
                {"id":2,"customer":null,"note":"plain"}
                """, UTF_8);

        assertThat(columns(init(file)))
                .containsExactly(
                        "id: bigint",
                        "customer_name: text",
                        "customer_address_zip: bigint",
                        "items: json",
                        "note: json");
    }

    @Test
    void theLastRowCountsAsMuchAsTheFirst() throws IOException {
        Path file =
                write("t.csv", "n,code,day\n" + "1,10,01/02/2026\n".repeat(20_000) + "2.125,07,13/02/2026\n", UTF_8);

        Path pipeline = init(file);

        assertThat(columns(pipeline)).containsExactly("n: decimal(18,3)", "code: text", "day: date");
        assertThat(batch(pipeline, "t", file)).contains("1.000,10,2026-02-01", "2.125,07,2026-02-13");
    }

    @Test
    void namesThatYamlWouldMisreadStayNames() throws IOException {
        Path file = write("t.csv", "null,Price ($),${HOME},a: b,it's,\"two\nlines\"\n1,2,3,4,5,\"x\n# y\"\n", UTF_16);

        assertThat(batch(init(file), "t", file)).startsWith("\"null\",Price ($),${HOME},a: b,it's,two_lines");
    }

    @Test
    void changesGetTheKeyThatTheirDeletesShow() throws IOException {
        Path file = write("t.csv", "_op,shop,item,n\ninsert,1,a,5\ninsert,1,b,6\nupdate,1,a,7\ndelete,1,b,\n", UTF_8);

        assertThat(batch(init(file), "t", file)).containsExactly("shop,item,n", "1,a,7");
    }

    @Test
    void aFileWithNoHeaderLosesNoRow() throws IOException {
        Path file = write("t.csv", "1;ann;2,5\n2;bob;3,5\n", UTF_8);

        assertThat(batch(init(file), "t", file))
                .containsExactly("column_1,column_2,column_3", "1,ann,2.50", "2,bob,3.50");
    }

    @Test
    void repeatedHeadingsAreNumbered() throws IOException {
        Path file = write("t.csv", "Name,id,name,Name 2,NAME\na,1,b,c,d\n", UTF_8);

        assertThat(batch(init(file), "t", file)).containsExactly("name,id,name_3,name_2,name_4", "a,1,b,c,d");
    }

    @ParameterizedTest
    @ValueSource(strings = {"v~a, b", "v~a;b", "v~a~b|c", "v~a~b, c~d", "v~a~b~c, d~e~f~g, h~i"})
    void aDelimiterWithinTheOnlyColumnIsText(String text) throws IOException {
        Path file = write("t.csv", text.replace('~', '\n'), UTF_8);

        assertThat(batch(init(file), "t", file))
                .map(line -> line.replace("\"", ""))
                .containsExactly(text.split("~", -1));
    }

    @Test
    void linesThatAreTakenForTitlesAreToldOf() throws IOException {
        Path file = write("t.csv", "name\nSmith, John\nDoe, Jane\n", UTF_8);

        assertThat(Invocation.of("init", file).exitedWith(0).err())
                .contains("skipping what is above the header on line 2");
    }

    @Test
    void numbersCanHeadColumns() throws IOException {
        Path file = write("t.csv", "id,1,2026\n7,8,9\n", UTF_8);

        assertThat(batch(init(file), "t", file)).containsExactly("id,1,2026", "7,8,9");
    }

    @Test
    void numberedFilesShareASource() throws IOException {
        Path first = write("sales-1.csv", "id,amount\n1,2.5\n", UTF_8);
        Path second = write("sales-2.csv", "Amount;ID\n3,125;2\n3,5;3\n", UTF_8);
        Path other = write("refunds.csv", "id,amount\n1,2\n", UTF_8);

        Path pipeline = init(first, second, other);

        assertThat(Pipeline.read(pipeline, Map.of()).sources())
                .extracting(source -> source.spec().name())
                .containsExactly("sales", "refunds");
        Invocation.of("batch", pipeline, "sales=" + first, second, "--out", folder.resolve("out"))
                .exitedWith(0);
        assertThat(folder.resolve("out/sales.csv")).content().contains("1,2.500", "2,3.125");
    }

    @Test
    void doubtsAndBadRowsAreToldOf() throws IOException {
        Path file = write("t.csv", "id,day\n1,03/04/2026\n2,04/04/2026,extra\n3,05/04/2026\n", UTF_8);

        assertThat(Invocation.of("init", file).exitedWith(0).err())
                .contains("t.day is text in place of date", "date_order", "1 row will be rejected; line 3");
    }

    @Test
    void aStrayWordAmongNumbersIsToldOf() throws IOException {
        Path file = write("t.csv", "id,price\n,$\n1,2.5\n2,3.5\nTotal,7\n", UTF_8);

        assertThat(Invocation.of("init", file).exitedWith(0).err())
                .contains("t.id is text because of \"Total\"", "t.price is text because of \"$\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            t.csv  | ''        | it is empty
            t.json | [1, 2]    | no JSON object
            """)
    void aFileThatCannotBeLoadedIsRefused(String name, String text, String reason) throws IOException {
        Path file = write(name, text.replace("~", "\n"), UTF_8);

        assertThat(Invocation.of("init", file).failedWith(1)).contains(name, reason);
    }

    private Path write(String name, String text, Charset encoding) throws IOException {
        return Files.writeString(folder.resolve(name), text, encoding);
    }

    private Path init(Path... files) throws IOException {
        return write(
                "pipeline.yaml",
                Invocation.of("init", List.of(files)).exitedWith(0).out(),
                UTF_8);
    }

    private static List<String> columns(Path pipeline) {
        return Pipeline.read(pipeline, Map.of()).sources().get(0).spec().schema().fields().stream()
                .map(field -> field.name() + ": " + field.declaration())
                .toList();
    }

    private List<String> batch(Path pipeline, String table, Path file) throws IOException {
        Invocation.of("batch", pipeline, file, "--out", folder.resolve("out")).exitedWith(0);
        return Files.readAllLines(folder.resolve("out").resolve(table + ".csv"));
    }
}
