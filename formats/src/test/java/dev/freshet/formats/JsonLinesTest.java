package dev.freshet.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.FreshetException;
import dev.freshet.records.spec.FileFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonLinesTest {
    private static final ReadSettings ITEMS =
            Reading.settings(FileFormat.DETECTED, List.of("id"), "id: int", "label: text", "amount: decimal(30,2)");

    @TempDir
    Path folder;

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
        assertThat(reading.rows()).containsExactly("12|∅|∅");
        assertThat(reading.refusals())
                .containsExactly(
                        "1 the line is not valid JSON: Unexpected end-of-input in VALUE_STRING",
                        "2 the line is not a JSON object",
                        "3 more follows the JSON object on its line",
                        "4 id: the object names it twice",
                        "5 \"lable\" looks like a misspelling of \"label\", which is missing; rename it, or add \"label\" beside it",
                        "6 label: the text holds half of a surrogate pair",
                        "7 amount: \"{}\" is not a number",
                        "8 id: a value is required",
                        "9 the line is not valid JSON: Non-standard token 'NaN'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"[{\"id\": 1}]", "{\n  \"id\": 1\n}\n", "{\"other\": 1}\n", "id,label\n1,a\n"})
    void aFileOfAnotherShapeFailsAsAWhole(String content) {
        assertThatThrownBy(() -> read(content))
                .isInstanceOf(FreshetException.class)
                .hasMessageContaining("each line must be one JSON object");
    }

    private Reading read(String content) throws IOException {
        return Reading.of(folder.resolve("items.jsonl"), content, ITEMS);
    }
}
