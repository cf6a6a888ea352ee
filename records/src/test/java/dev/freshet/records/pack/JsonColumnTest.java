package dev.freshet.records.pack;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonColumnTest {
    private final ColumnBuilder column = new ColumnBuilder(Type.JSON, 1);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ` { "b" : [ 1 , true , null ] ,\t"a" : { } } ` | {"b":[1,true,null],"a":{}}
            [1.50, -0, 1E+400, 123456789012345678901234567890.000000000000000000001] \
                | [1.50,-0,1E+400,123456789012345678901234567890.000000000000000000001]
            "two  spaces, NaN and Infinity"              | "two  spaces, NaN and Infinity"
            "Zo\\u00EB \\ud83d\\ude00 a\\/b \\u0041"     | "Zoë 😀 a/b A"
            "\\u000A \\u0022 \\u005c \\u001F \\u0000"    | "\\n \\" \\\\ \\u001f \\u0000"
            {"\\u0061": "\\\\", "a": "\\t\\""}           | {"a":"\\\\","a":"\\t\\""}
            null                                         | null
            """)
    void everySpellingOfAValueIsStoredAsOne(String given, String stored) {
        byte[] bytes = ("xx" + given + "\"\"").getBytes(UTF_8);
        column.append(given);
        column.appendParsedJson(bytes, 2, bytes.length - 2);
        column.append(stored);
        Column values = column.build();

        for (int row = 0; row < values.size(); row++) {
            assertThat(values.get(row)).isEqualTo(stored);
            ValueDomain.check(Type.JSON, values.bytes(), values.start(row), values.end(row));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " ",
                "{",
                "[1,]",
                "[1 2]",
                "{\"a\"}",
                "{\"a\":1,}",
                "{a:1}",
                "'a'",
                "01",
                "1.",
                ".5",
                "-",
                "+1",
                "1e",
                "1e+",
                "tru",
                "True",
                "nulls",
                "1 1",
                "[}",
                "\"a",
                "\"a\\",
                "\"a\nb\"",
                "\"\\x\"",
                "\"\\u12\"",
                "\"\\u12g4\"",
                "NaN"
            })
    void whatIsNotJsonIsRefusedAndLeavesNothing(String text) {
        assertThatThrownBy(() -> column.append(text))
                .isInstanceOf(BadValueException.class)
                .hasMessageContaining("is not JSON");
        column.append("1");

        assertThat(column.build().get(0)).isEqualTo("1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[ NaN]",
                "{\"a\":-Infinity}",
                "+INF",
                "[\"NaN \\\"\",1234567890,NaN,1234567890]",
                "[1234567890,Infinity,1234567890]",
                "\"\\ud83d\"",
                "\"\\ude00\\ud83d\"",
                "\"\u00c0\u0080\""
            })
    void whatAParserLetsThroughIsStillRefused(String text) {
        byte[] bytes = text.getBytes(ISO_8859_1);

        assertThatThrownBy(() -> column.appendParsedJson(bytes, 0, bytes.length))
                .isInstanceOf(BadValueException.class);
        assertThat(column.sizeInBytes()).isZero();
    }

    @Test
    void aRefusalNamesThePlace() {
        assertThatThrownBy(() -> column.append("[\"é\" 2]"))
                .hasMessageEndingWith("is not JSON: at character 6, expected a comma or ]");
        assertThatThrownBy(() -> column.append("[".repeat(1_000_000))).hasMessageEndingWith("more than 1000 deep");
    }

    @ParameterizedTest
    @ValueSource(strings = {"[1, 2]", "\"\\u0041\"", "\"\\/\"", "[1"})
    void aSendersValueMustBeInTheStoredForm(String text) {
        byte[] bytes = text.getBytes(UTF_8);

        assertThatThrownBy(() -> ValueDomain.check(Type.JSON, bytes, 0, bytes.length))
                .isInstanceOf(BadValueException.class);
    }

    @Test
    void aColumnCountsAsCheckedOnlyIfAllOfItWas() {
        column.append("[1]");
        column.appendNull();
        assertThat(column.build().isCheckedJson()).isTrue();

        column.append("[1]");
        column.truncate(0);
        column.putBytes(new byte[] {'[', '[', '['}, 0, 3);
        column.append("[1]");
        assertThat(column.build().isCheckedJson()).isFalse();
    }

    @Test
    void aRowEmbedsItsJsonAndQuotesItsText() {
        String value = "{\"a\":\"\\n\"}\n";
        RowPack row = RowPack.of(
                Schema.parse("j: json", "t: text"),
                List.of(Column.constant(Type.JSON, value, 1), Column.constant(Type.TEXT, value, 1)),
                1);

        assertThat(JsonFormatter.format(row, 0))
                .isEqualTo("{\"j\":{\"a\":\"\\n\"},\"t\":\"{\\\"a\\\":\\\"\\\\n\\\"}\\n\"}");
    }
}
