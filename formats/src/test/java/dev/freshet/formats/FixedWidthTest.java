package dev.freshet.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.fixed.FixedFormat;
import dev.freshet.records.fixed.FixedFormat.WidthUnit;
import dev.freshet.records.fixed.FixedLayout;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FixedWidthTest {
    private static final FixedFormat BYTES = FixedFormat.of(
            FixedLayout.ofWidths(List.of(Map.entry("id", 3), Map.entry("name", 6), Map.entry("amount", 6))), null);
    private static final String[] ROWS = {"1|Zoë|12.50", "2|∅|-3.00", "3|Al|∅"};

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "  1Zoë   12.50\n  2          -3\n  3Al          \n",
                "  1Zoë   12.50  2          -3  3Al          ",
                "\uFEFF  1Zoë   12,50\r\n\r\n  2        3,0-\r\n  3Al",
                "Sales\n\nID Name  Amount\n--- ----- -----\n  1Zoë   12.50\n  2          -3\n  3Al\n\u001A"
            })
    void widthsCountBytesSoThatLaterFieldsDoNotShift(String text) throws IOException {
        Reading reading = read(BYTES, text, UTF_8);

        assertThat(reading.refusals()).isEmpty();
        assertThat(reading.rows()).containsExactly(ROWS);
    }

    @Test
    void widthsThatCountCharactersNeedTheirSettingInUtf8() throws IOException {
        String text = "  1Zoë    12.50\n  2          -3\n  3Al\n";
        var characters =
                new FixedFormat(BYTES.layout(), null, null, BYTES.floats(), BYTES.badNumbers(), WidthUnit.CHARACTERS);

        assertThatThrownBy(() -> read(BYTES, text, UTF_8)).hasMessageContainingAll("line 1", "set width_unit");
        assertThat(read(characters, text, UTF_8).rows()).containsExactly(ROWS);
        assertThat(read(BYTES, text, UTF_16).rows()).containsExactly(ROWS);
        assertThatThrownBy(() -> read(BYTES, text, ISO_8859_1))
                .hasMessageContaining("line 1 is not UTF-8; set encoding: ");
    }

    @Test
    void aCharacterThatAWidthCutsInTwoRejectsItsRow() throws IOException {
        Reading reading = read(BYTES, "  1Zoë   12.50\n  2Chloeë1\n", UTF_8);

        assertThat(reading.rows()).containsExactly(ROWS[0]);
        assertThat(reading.refusals()).singleElement().asString().startsWith("2 name:");
    }

    private Reading read(FixedFormat format, String text, Charset encoding) throws IOException {
        return Reading.of(
                Files.write(folder.resolve("items.txt"), text.getBytes(encoding)),
                Reading.settings(format, null, "id: int", "name: text", "amount: decimal(5,2)"));
    }
}
