package dev.freshet.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.FreshetException;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.spec.FileFormat.DateOrder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpellingTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            decimal(12,2) | , | 1,234,567.5 ~ 1,234 ~ +3 ~ .5     | 1234567.50 ~ 1234.00 ~ 3.00 ~ 0.50
            decimal(12,2) | ; | 1.234.567,5 ~ 1.234 ~ 0,5         | 1234567.50 ~ 1234.00 ~ 0.50
            decimal(12,2) | ; | 1 234,5 ~ 1'234,5 ~ 1\u202f234,5  | 1234.50 ~ 1234.50 ~ 1234.50
            decimal(12,2) | , | 12,34,567.8 ~ (12.5) ~ 7- ~ −1    | 1234567.80 ~ -12.50 ~ -7.00 ~ -1.00
            decimal(12,3) | ; | 1,234 ~ 0,125                     | 1.234 ~ 0.125
            decimal(12,3) | , | 1.234                             | 1.234
            decimal(12,3) | ; | 1.234 ~ 2.5                       | 1.234 ~ 2.500
            decimal(12,2) | ; | 1,5 ~ 2.5                         | 1.50 ~ 2.50
            int           | , | 1,234 ~ 7.0 ~ 1e3 ~ 007           | 1234 ~ 7 ~ 1000 ~ 7
            decimal(12,2) | , | １２．５ ~ -0                     | 12.50 ~ 0.00
            double        | ; | 1,5E-3 ~ 2                        | 0.0015 ~ 2.0
            boolean       | , | TRUE ~ no ~ Wahr ~ off ~ 1        | true ~ false ~ true ~ false ~ true
            date          | , | 2026/2/3 ~ 20260203 ~ 3.2.2026    | 2026-02-03 ~ 2026-02-03 ~ 2026-02-03
            date          | , | 03/04/2026 ~ 13/04/2026           | 2026-04-03 ~ 2026-04-13
            date          | , | 3/4/2026 ~ 4/13/2026              | 2026-03-04 ~ 2026-04-13
            date          | , | 03-Feb-2026 ~ February 3rd, 2026  | 2026-02-03 ~ 2026-02-03
            date          | , | 2026-02-03 00:00:00 ~ 4/4/2026    | 2026-02-03 ~ 2026-04-04
            timestamp     | , | 2/13/2026 12:05 AM ~ 2026-2-3 9pm | 2026-02-13T00:05:00 ~ 2026-02-03T21:00:00
            timestamp     | , | 2026-02-03 9:00:01,25             | 2026-02-03T09:00:01.25
            instant       | , | Tue, 3 Feb 2026 10:00:00 +0100    | 2026-02-03T09:00:00Z
            instant       | , | 20260203T090000Z                  | 2026-02-03T09:00:00Z
            """)
    void spellingsThatCannotBeMisreadAreRead(String type, char delimiter, String values, String expected)
            throws IOException {
        Reading reading = read(type, delimiter, values, FileFormat.DETECTED);
        assertThat(reading.refusals()).isEmpty();
        assertThat(String.join(" ~ ", reading.rows()).replace("1|", "")).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            decimal(12,3) | ; | 1.234      | decimal_mark
            decimal(12,3) | ; | 1,234      | decimal_mark
            int           | ; | 1.000      | decimal_mark
            double        | , | 1,234      | decimal_mark
            date          | , | 03/04/2026 | date_order
            timestamp     | , | 3/4/26 9:00 | date_order
            """)
    void aColumnThatIsAmbiguousFailsTheFileAndNamesTheSetting(
            String type, char delimiter, String value, String setting) {
        assertThatThrownBy(() -> read(type, delimiter, value, FileFormat.DETECTED))
                .isInstanceOf(FreshetException.class)
                .hasMessageContaining("line 2: v: \"" + value + "\"")
                .hasMessageContaining("set " + setting);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            date          | , | 2026-01-01 ~ 03/04/2026               | set date_order
            date          | , | 13/04/2026 ~ 04/13/2026 ~ 03/04/2026  | set date_order
            date          | , | 13/04/2026 ~ 31/04/2026               | is not a valid date
            date          | , | 2026-02-03 ~ 2026-02-03 09:00         | is not a date
            date          | , | 2026-02-03 ~ 46056                    | is not a date
            timestamp     | , | 2026-02-03 ~ 2026-02-03 13:00 PM      | is not a valid timestamp
            decimal(12,3) | , | 1,5 ~ 1.234                           | set decimal_mark
            decimal(12,3) | ; | 1.5 ~ 1,234                           | set decimal_mark
            decimal(12,2) | , | 1.5 ~ 1.005                           | more decimal places
            decimal(12,2) | , | 1.5 ~ 1,23,4                          | is not a number
            decimal(12,2) | , | 1.5 ~ $5                              | is not a number
            decimal(12,2) | , | 1.5 ~ 5%                              | is not a number
            decimal(12,2) | , | 1.5 ~ (-5)                            | is not a number
            double        | , | 1.5 ~ NaN                             | is not a number
            boolean       | , | 1 ~ 2                                 | is not true or false
            """)
    void aLoneValueThatCouldBeMisreadRefusesItsRow(String type, char delimiter, String values, String reason)
            throws IOException {
        assertThat(read(type, delimiter, values, FileFormat.DETECTED).refusals())
                .singleElement()
                .asString()
                .startsWith(values.split("~", -1).length + 1 + " v: ")
                .contains(reason);
    }

    @Test
    void settingsSettleWhatIsAmbiguous() throws IOException {
        FileFormat german = new FileFormat(null, null, true, null, ',', DateOrder.DMY);
        FileFormat american = new FileFormat(null, null, true, null, '.', DateOrder.MDY);
        FileFormat yearFirst = new FileFormat(null, null, true, null, null, DateOrder.YMD);
        assertThat(read("decimal(9,3)", ',', "1.234 ~ 1,234 ~ 1.5", german).rows())
                .containsExactly("1|1234.000", "1|1.234");
        assertThat(read("decimal(9,3)", ';', "1.234 ~ 1,234 ~ 1,5", american).rows())
                .containsExactly("1|1.234", "1|1234.000");
        assertThat(read("date", ',', "03/04/2026 ~ 3.4.99 ~ 04/13/2026", german).rows())
                .containsExactly("1|2026-04-03", "1|1999-04-03");
        assertThat(read("date", ',', "03/04/26 ~ 2026-01-02", american).rows())
                .containsExactly("1|2026-03-04", "1|2026-01-02");
        assertThat(read("date", ',', "26/03/04", yearFirst).rows()).containsExactly("1|2026-03-04");
    }

    @Test
    void aValuePastTheSampleThatContradictsItIsRefused() throws IOException {
        assertThat(read("decimal(9,2)", ';', "1,5 ~ ".repeat(5_000) + "1.5", FileFormat.DETECTED)
                        .refusals())
                .singleElement()
                .asString()
                .contains("with the decimal mark \",\"");
        assertThat(read("date", ',', "13/04/2026 ~ ".repeat(5_000) + "04/13/2026", FileFormat.DETECTED)
                        .refusals())
                .singleElement()
                .asString()
                .contains("under date_order: dmy");
    }

    private Reading read(String type, char delimiter, String values, FileFormat format) throws IOException {
        String rows = Stream.of(values.split(" ~ ", -1))
                .map(value -> "1" + delimiter + '"' + value + "\"\n")
                .collect(Collectors.joining());
        ReadSettings settings = Reading.settings(format, List.of(), "id: int", "v: " + type);
        return Reading.of(folder.resolve("values.csv"), "id" + delimiter + "v\n" + rows, settings);
    }
}
