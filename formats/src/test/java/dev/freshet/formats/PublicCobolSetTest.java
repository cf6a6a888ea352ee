package dev.freshet.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import dev.freshet.pipeline.copybook.Copybook;
import dev.freshet.records.fixed.FixedFormat;
import dev.freshet.records.fixed.FixedFormat.BadNumbers;
import dev.freshet.records.fixed.FixedFormat.Framing;
import dev.freshet.records.fixed.FixedFormat.WidthUnit;
import dev.freshet.records.fixed.FixedLayout;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.pack.TextFormatter;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files of the Cobrix and CardDemo projects, where a copy lies beside the project. */
class PublicCobolSetTest {
    private static final Path SET = Path.of(System.getProperty("freshet.root", "."), "../shared/formats/cobol");

    @BeforeAll
    static void requireTheSet() {
        assumeTrue(Files.isDirectory(SET), "the public COBOL set is not at " + SET);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            cobrix-test1,      data.bin,       FIXED, IBM037,   REJECT, 10
            cobrix-test6,      data.bin,       FIXED, IBM037,   REJECT, 100
            cobrix-test5b,     data.bin,       RDW,   IBM037,   REJECT, 1000
            cobrix-test19,     data.bin,       FIXED, IBM037,   COBRIX, 7
            carddemo-acct,     data.bin,       FIXED, IBM037,   REJECT, 50
            carddemo-dalytran, data.bin,       FIXED, IBM037,   REJECT, 300
            carddemo-dalytran, data.ascii.txt, FIXED, US-ASCII, REJECT, 300
            """)
    void aFileDecodesToItsExpectedValues(
            String name, String file, Framing framing, Charset encoding, BadNumbers badNumbers, int records)
            throws IOException {
        List<Map<String, String>> expected = expected(name);
        var format = new FixedFormat(layout(name), framing, null, null, badNumbers, WidthUnit.BYTES);
        Reading reading = Reading.of(SET.resolve(name).resolve(file), Reading.settings(format, encoding));

        assertThat(reading.refusals()).isEmpty();
        List<Map<String, String>> decoded = decoded(reading);
        assertThat(decoded).hasSize(records);
        for (int row = 0; row < expected.size(); row++) {
            assertThat(decoded.get(row)).as("record %d", row + 1).containsExactlyInAnyOrderEntriesOf(expected.get(row));
        }
    }

    @Test
    void theEncodingAndLineEndsAreFoundOut() throws IOException {
        ReadSettings settings = Reading.settings(FixedFormat.of(layout("carddemo-dalytran"), null), null);
        for (String file : List.of("data.bin", "data.ascii.txt")) {
            assertThat(decoded(Reading.of(SET.resolve("carddemo-dalytran").resolve(file), settings)))
                    .isEqualTo(expected("carddemo-dalytran"));
        }
    }

    @Test
    void byDefaultABlankNumberIsNullAndAMalformedOneRejectsItsRecord() throws IOException {
        Reading reading = Reading.of(
                SET.resolve("cobrix-test19/data.bin"),
                Reading.settings(FixedFormat.of(layout("cobrix-test19"), null), null));

        assertThat(decoded(reading).get(5))
                .doesNotContainKeys("ws_date_num", "ws_amount_numeric", "ws_amount_fraction");
        assertThat(reading.refusals()).containsExactly("7 ws_date_num: \"ABCDE   \" is no zoned number");
    }

    private static FixedLayout layout(String name) {
        return Copybook.read(SET.resolve(name).resolve("layout.cpy"), Copybook.BinarySize.IBM);
    }

    /** Each row's values that are not NULL. Cobrix trims text at both ends. */
    private static List<Map<String, String>> decoded(Reading reading) {
        List<Map<String, String>> rows = new ArrayList<>();
        for (RowPack pack :
                reading.chunks().stream().map(changes -> changes.rows()).toList()) {
            for (int row = 0; row < pack.size(); row++) {
                Map<String, String> values = new TreeMap<>();
                for (int index = 0; index < pack.schema().size(); index++) {
                    Column column = pack.columns().get(index);
                    if (!column.isNull(row)) {
                        String text = TextFormatter.format(column, row);
                        values.put(
                                pack.schema().field(index).name(),
                                column.type().isNumber() ? plain(text) : text.stripLeading());
                    }
                }
                rows.add(values);
            }
        }
        return rows;
    }

    private static List<Map<String, String>> expected(String name) throws IOException {
        List<Map<String, String>> rows = new ArrayList<>();
        try (JsonParser json = new JsonFactory()
                .createParser(SET.resolve(name).resolve("expected.jsonl").toFile())) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                JsonStreamContext parent = json.getParsingContext().getParent();
                if (token == JsonToken.START_OBJECT && parent.inRoot()) {
                    rows.add(new TreeMap<>());
                } else if (token.isScalarValue() && !json.currentName().matches("(File|Record|Seg)_[A-Z][a-z].*")) {
                    String subscript = parent.inArray() ? "_" + (parent.getCurrentIndex() + 1) : "";
                    rows.get(rows.size() - 1)
                            .put(
                                    json.currentName().toLowerCase(Locale.ROOT) + subscript,
                                    token.isNumeric() ? plain(json.getText()) : json.getText());
                }
            }
        }
        assertThat(rows).isNotEmpty();
        return rows;
    }

    private static String plain(String number) {
        return new BigDecimal(number).stripTrailingZeros().toPlainString();
    }
}
