package dev.freshet.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.FreshetException;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.spec.FileFormat.DateOrder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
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
            decimal(12,2) | , | $1.5 ~ -$3 ~ ($1,234.50) ~ 0 ~ $ - | 1.50 ~ -3.00 ~ -1234.50 ~ 0.00 ~ 0.00
            decimal(12,2) | ; | 1.234,50 € ~ -2 € ~ 1.234 €       | 1234.50 ~ -2.00 ~ 1234.00
            decimal(12,2) | , | CHF 1'200.5 ~ CHF -3              | 1200.50 ~ -3.00
            bytes         | , | 0x01FF ~ \\x01ff ~ X'01FF' ~ 0x    | Af8= ~ Af8= ~ Af8= ~
            bytes         | , | 00000000000007D1 ~ 01FF           | AAAAAAAAB9E= ~ Af8=
            bytes         | , | 0xAB ~ Zm9v ~ AAAAAAAAAAAAAAA1    | 0xAB ~ Zm9v ~ AAAAAAAAAAAAAAA1
            date          | , | 2026-02-03T00:00:00-05:00 ~ 03-FEB-26 ~ 03-FEB-99 | 2026-02-03 ~ 2026-02-03 ~ 1999-02-03
            timestamp     | , | 2026-02-03-09.00.01.123456789012  | 2026-02-03T09:00:01.123456
            timestamp     | , | 03-FEB-26 09.00.01.250000000 PM   | 2026-02-03T21:00:01.25
            timestamp     | , | 20260203090001                    | 2026-02-03T09:00:01
            instant       | , | 1969-12-31T23:59:59.999999999Z    | 1969-12-31T23:59:59.999999Z
            instant       | , | 2026-02-03T10:00+01:00[Europe/Paris] | 2026-02-03T09:00:00Z
            instant       | , | 03-JUL-26 05.00.00 AM AMERICA/NEW_YORK EDT | 2026-07-03T09:00:00Z
            instant       | , | 2026-07-03 05:00:00 America/New_York | 2026-07-03T09:00:00Z
            instant       | , | 2026-02-03 10:00:00 +0100 CET     | 2026-02-03T09:00:00Z
            instant       | , | Tue Feb  3 10:00:00 CET 2026      | 2026-02-03T09:00:00Z
            instant       | , | Tue Feb 03 2026 10:00:00 GMT+0100 (Central European Standard Time) | 2026-02-03T09:00:00Z
            instant       | , | 03/Feb/2026:10:00:00 +0100        | 2026-02-03T09:00:00Z
            instant       | , | 3 Feb 2026 9:00 GMT               | 2026-02-03T09:00:00Z
            """)
    void spellingsThatCannotBeMisreadAreRead(String type, char delimiter, String values, String expected)
            throws IOException {
        Reading reading = read(type, delimiter, values, FileFormat.DETECTED);
        assertThat(reading.refusals()).isEmpty();
        assertThat(String.join(" ~ ", reading.rows()).replace("1|", "").strip()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            decimal(12,3) | ; | 1.234      | decimal_mark
            decimal(12,3) | ; | 1,234      | decimal_mark
            int           | ; | 1.000      | decimal_mark
            double        | , | 1,234      | decimal_mark
            date          | , | 03/04/2026 | date_order
            timestamp     | , | 3/4/26 9:00 | date_order
            date          | , | 03-FEB-55  | date_order
            instant       | , | 1770109200250 | time_units: {v: millis}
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
            decimal(12,2) | , | 1.5 ~ $5                              | is in a currency
            decimal(12,2) | , | $1 ~ $2 ~ €3                          | is in a currency
            instant       | , | 2026-02-03 ~ 2026-02-03 09:00 CST     | does not name one time zone
            instant       | , | 2026-02-03 ~ 2026-10-25 02:30 Europe/Paris | occurs twice
            bytes         | , | 0x00 ~ 0x01 ~ 0x123                   | is not hexadecimal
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

    @ParameterizedTest
    @CsvSource({
        "instant, SECONDS, 1770109200.25, 2026-02-03T09:00:00.25Z",
        "instant, MILLIS, -1, 1969-12-31T23:59:59.999Z",
        "instant, SECONDS, 20260203, 1970-08-23T11:50:03Z",
        "timestamp, NANOS, 1770109200000000999, 2026-02-03T09:00:00",
        "date, DAYS, 20487, 2026-02-03",
        "date, MILLIS, 1770076800000, 2026-02-03",
        "instant, MILLIS, 2026-02-03T09:00:00Z, 2026-02-03T09:00:00Z"
    })
    void aCountSince1970IsReadInItsDeclaredUnit(String type, ChronoUnit unit, String value, String expected)
            throws IOException {
        assertThat(read(type, ',', value, FileFormat.DETECTED.withTimeUnits(Map.of("v", unit)))
                        .rows())
                .containsExactly("1|" + expected);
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
