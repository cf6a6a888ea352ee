package dev.freshet.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.freshet.records.block.UnreadableRow;
import dev.freshet.records.spec.FileFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
    private static final ReadSettings ITEMS =
            Reading.settings(FileFormat.DETECTED, List.of("id"), "id: int", "label: text", "amount: decimal(30,2)");

    @TempDir
    Path folder;

    @Test
    void membersThatResembleAColumnCostNoRowThoughTheyComeBeforeIt() throws IOException {
        String content = "{\"Price\":1,\"PRICE\":2,\"price\":3}\n{\"pRice\":NaN,\"price\":4}\n";

        assertThat(Reading.of(folder.resolve("rows.json"), content, Reading.keyless("price: int"))
                        .rows())
                .containsExactly("3", "4");
    }

    @Test
    void numbersKeepEveryDigit() throws IOException {
        assertThat(read("""
                {"id": 1, "label": 1.50, "amount": 99999999999999999999.01}
                {"id": "2", "label": true, "amount": 1.5e2}
                """).rows()).containsExactly("1|1.50|99999999999999999999.01", "2|true|150.00");
    }

    @Test
    void nestedValuesGoToTextAsTheyWereWritten() throws IOException {
        assertThat(read("""
                {"id": 1, "other": {"id": [7]}, "label":  {"é": [1.50, "}"]} , "amount": 1}
                {"label":[],"_id":"x","id":2}
                """).rows()).containsExactly("1|{\"é\": [1.50, \"}\"]}|1.00", "2|[]|∅");
    }

    @Test
    void nullAbsentAndEmptyAreToldApart() throws IOException {
        Reading reading = read("""
                {"id": 1, "label": null}

                {"ID": 2, "colour": "red"}
                {"id": 3, "label": ""}
                {"id": 4, "_op": "delete", "_source_time": "2026-02-03T09:00:00Z"}
                """);
        assertThat(reading.rows()).containsExactly("1|∅|∅", "2|∅|∅", "3||∅", "4|∅|∅");
        assertThat(reading.notes()).containsExactly("0|∅|1", "0|∅|3", "0|∅|4", "2|2026-02-03T09:00:00Z|5");
        assertThat(reading.notices()).singleElement().asString().endsWith("has no column for: \"colour\"");
    }

    @Test
    void aBadLineIsRefusedAndTheRestIsRead() throws IOException {
        Reading reading = read("""
                {"id": 1, "label": "cut
                [2]
                {"id": 3} {"id": 4}
                {"id": 5, "id": 6}
                {"id": 7, "lable": "x"}
                {"id": 8, "label": "\\ud800"}
                {"id": 9, "amount": {}}
                {"label": "no key"}
                {"id": 11, "amount": NaN}
                {"id": 12}
                """);
        assertThat(reading.rows()).containsExactly("3|∅|∅", "4|∅|∅", "7|∅|∅", "12|∅|∅");
        assertThat(reading.refusals())
                .containsExactly(
                        "1 the row is not valid JSON: at its end, expected a closing quote",
                        "2 the row is not a JSON object",
                        "4 id: the object names it twice",
                        "6 label: the text holds half of a surrogate pair",
                        "7 amount: \"{}\" is not a number",
                        "8 id: a value is required",
                        "9 amount: NaN is not a finite number; to read it as NULL, set nulls: [NaN] in the source's format");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[A,B,C]",
                "[\nA,\nB,\nC\n]\n",
                " [ A\r\n, B\r\n, C ] ",
                "[A,B]\n[]\n[C]\n",
                "ABC",
                "A B\tC\n",
                "A,\nB,\nC",
                "A\nBC\n",
                "AB\nC\n",
                "\036A\n\036B\n\036C\n",
                "\0\0\0A\n\0\0B\nC"
            })
    void objectsFollowOneAnotherInAnyWay(String shape) throws IOException {
        for (String space : shape.contains("\0") ? List.of("") : List.of("", "\n  ")) {
            String content = shape.replace("A", "{~'id':1,~'label':'}{ \\' ]'~}")
                    .replace("B", "{~'x':[{'id':9},~{'id':8}],~'id':2~}")
                    .replace("C", "{~'id':3,~'label':'\\\\'~}")
                    .replace('\'', '"')
                    .replace("~", space);
            for (int chunkRows : new int[] {1, 100}) {
                Reading reading = Reading.of(folder.resolve("export"), content, ITEMS.inChunksOf(chunkRows, 1 << 20));

                assertThat(reading.rows()).as(content).containsExactly("1|}{ \" ]|∅", "2|∅|∅", "3|\\|∅");
                assertThat(reading.refusals()).isEmpty();
            }
        }
    }

    @Test
    void anArrayOnOneLineIsLongerThanAnyRow() throws IOException {
        String object = "{\"id\":1,\"label\":\"" + "x".repeat(1_000) + "\"}";

        assertThat(read("[" + (object + ",").repeat(9_000) + object + "]").notes())
                .hasSize(9_001)
                .endsWith("0|∅|9001");
    }

    @Test
    void aBadObjectOfAnArrayIsRefusedWithItsOwnLineAndText() throws IOException {
        Reading reading = read("[\n{\"id\": 1},\n\n{\n\"id\": \"x\"},\n{\"id\": 3}]");

        assertThat(reading.notes()).containsExactly("0|∅|2", "0|∅|6");
        assertThat(reading.unreadable())
                .containsExactly(new UnreadableRow(4, "id: \"x\" is not a number", "{\n\"id\": \"x\"}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    [{"id": 1},{"id": 2}                       | its array does not close
                    [{"id": 1},{"id": 2, "label": "cu          | its array does not close
                    [{"id": 1},"items": [{"id": 2}]},{"id":3}] | not a well-formed JSON object
                    {"other": 1}                               | each row must be a JSON object that names
                    {"data": [{"id": 1}]}                      | each row must be a JSON object that names
                    id,label                                   | each row must be a JSON object that names
                    """)
    void aFileThatIsCutShortOrOfAnotherShapeFailsAsAWhole(String content, String reason) throws IOException {
        assertThat(Reading.refusal(folder.resolve("items.json"), content, ITEMS))
                .contains(reason);
    }

    @Test
    void aColumnFindsANestedMemberByItsPath() throws IOException {
        ReadSettings settings =
                Reading.keyless("customer_name: text", "customer.address.zipCode: int", "customer: text");
        Reading reading = Reading.of(folder.resolve("orders.json"), """
                {"customer":{"name":"Ann","address":{"zip_code":7}}}
                {"customer":null}
                {"customer":"guest"}
                {"customer":{"age":NaN},"other":{"name":"Bo"}}
                """, settings);

        assertThat(reading.rows())
                .containsExactly(
                        "Ann|7|{\"name\":\"Ann\",\"address\":{\"zip_code\":7}}",
                        "∅|∅|∅",
                        "∅|∅|guest",
                        "∅|∅|{\"age\":NaN}");
        assertThat(reading.notices()).singleElement().asString().endsWith("\"other\"");
    }

    @Test
    void aJsonColumnTakesAnyValue() throws IOException {
        Reading reading = Reading.of(folder.resolve("events.json"), """
                {"v": {"a": [1.50, "\\u00eb"]}}
                {"v": "{\\"a\\": 1}" }
                {"v": 1e400}
                {"v": true}
                {"v": null}
                {"v": [NaN]}
                """, Reading.keyless("v: json"));

        assertThat(reading.rows()).containsExactly("{\"a\":[1.50,\"ë\"]}", "\"{\\\"a\\\": 1}\"", "1e400", "true", "∅");
        assertThat(reading.refusals()).singleElement().asString().startsWith("6 v: ");
    }

    @Test
    void aDamagedObjectIsReadJustWhereJacksonReadsItAndWithTheSameText() throws IOException {
        String object =
                "{\"x\":[-1.5e3,{\"a\":null},true,[]],\"la\\u0062el\":\"a\\n\\\"\\u00e9\\ud83d\\ude00\", \"y\":{}}";
        String alphabet = "{}[]:,\"\\ 0-.eEut\t";
        Random random = new Random(1);
        ReadSettings settings = Reading.keyless("id: int", "label: text");
        for (int trial = 0; trial < 2_000; trial++) {
            StringBuilder damaged = new StringBuilder(object);
            int at = 1 + random.nextInt(object.length() - 2);
            damaged.replace(
                    at,
                    at + random.nextInt(2),
                    random.nextBoolean() ? "" : "" + alphabet.charAt(random.nextInt(alphabet.length())));
            String line = "{\"id\":1," + damaged.substring(1);
            byte[] file = ("{\"id\":0}\n" + line + "\n").getBytes(UTF_8);
            try (ChangeReader reader = ChangeReader.open("items.jsonl", file, settings)) {
                assertThat(Reading.rest(reader).rows().stream().skip(1).toList())
                        .as(line)
                        .isEqualTo(readByJackson(line));
            }
        }
    }

    private static List<String> readByJackson(String line) throws IOException {
        String label = "∅";
        try (JsonParser json = new JsonFactory().createParser(line)) {
            json.nextToken();
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                json.nextToken();
                label = name.replaceAll("[\\s.-]", "").equalsIgnoreCase("label") ? json.getText() : label;
                json.skipChildren();
            }
            return json.nextToken() == null && UTF_8.newEncoder().canEncode(label) ? List.of("1|" + label) : List.of();
        } catch (JsonProcessingException malformed) {
            return List.of();
        }
    }

    @Test
    void ofMembersThatFindOneColumnTheClosestIsRead() throws IOException {
        Reading reading = Reading.of(folder.resolve("ticks.json"), """
                {"P":1,"p":2,"a":{"b":3},"a_b":4}
                {"p":null,"P":5,"a_b":6}
                {"P":7,"a_b":8}
                """, Reading.keyless("p: int", "a_b: int"));

        assertThat(reading.rows()).containsExactly("2|4", "∅|6", "∅|8");
    }

    @Test
    void aMemberThatResemblesAColumnCostsNoRow() throws IOException {
        Reading reading = read("{\"id\": 1, \"lable\": \"x\"}");

        assertThat(reading.rows()).containsExactly("1|∅|∅");
        assertThat(reading.notices()).first().asString().contains("\"lable\" looks like a misspelling of \"label\"");
    }

    private Reading read(String content) throws IOException {
        return Reading.of(folder.resolve("items.jsonl"), content, ITEMS);
    }
}
