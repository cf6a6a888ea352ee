package dev.freshet.records.pack;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextParserTest {
    private static final TextParser BERLIN = new TextParser(ZoneId.of("Europe/Berlin"));

    @Property(seed = "1", tries = 100)
    void whatTheFormatterWritesIsReadBack(@ForAll long seed) {
        for (Column column : SamplePacks.random(seed).columns()) {
            for (int row = 0; row < column.size(); row++) {
                if (!column.isNull(row)) {
                    assertThat(parse(column.type(), TextFormatter.format(column, row))
                                    .get(0))
                            .isEqualTo(column.get(row));
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int           | ' -2147483648 '             | -2147483648
            bigint        | 9223372036854775807         | 9223372036854775807
            decimal(5,2)  | +1.500                      | 1.50
            decimal(2,2)  | .5                          | 0.50
            decimal(5,2)  | 0e999999999                 | 0.00
            boolean       | YES                         | true
            varchar(2)    | 😀é                         | 😀é
            timestamp     | 2026-02-03 09:00Z           | 2026-02-03T10:00:00
            instant       | 2026-07-01T09:00:00.2500000 | 2026-07-01T07:00:00.25Z
            instant       | 2026-10-25T02:30+01         | 2026-10-25T01:30:00Z
            """)
    void otherSpellingsOfAValueAreRead(String type, String text, String expected) {
        assertThat(TextFormatter.format(parse(Type.parse(type), text), 0)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int          | 2147483648                  | too large
            bigint       | 9223372036854775808         | too large
            decimal(5,2) | 1000                        | too large
            decimal(5,2) | 1e999999999                 | too large
            decimal(5,2) | 1e-999999999                | more decimal places
            decimal(5,2) | -.                          | not a number
            double       | 1f                          | not a number
            double       | 1e999                       | not a finite number
            double       | 1e-999                      | too small
            varchar(2)   | abc                         | 3 characters
            bytes        | ***                         | not Base64
            date         | 0000-01-01                  | not a date
            timestamp    | 2026-02-03T24:00            | not a time
            timestamp    | 2026-02-03T09:00:00.0000001 | microseconds
            instant      | 2026-03-29T02:30            | does not occur
            instant      | 2026-10-25T02:30            | occurs twice
            instant      | 0001-01-01T00:00+01:00      | outside the years
            """)
    void aValueIsNeverCutRoundedOrInvented(String type, String text, String reason) {
        assertThatThrownBy(() -> parse(Type.parse(type), text))
                .isInstanceOf(BadValueException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void quickNumbersAgreeWithBigDecimal() {
        Pattern plain = Pattern.compile("-?(\\d+\\.?\\d*|\\.\\d+)");
        String alphabet = "0123456789".repeat(4) + "....-/:\u00b9";
        Random random = new Random(1);
        for (int round = 0; round < 200_000; round++) {
            StringBuilder text = new StringBuilder();
            random.ints(random.nextInt(12), 0, alphabet.length()).forEach(i -> text.append(alphabet.charAt(i)));
            int scale = random.nextInt(7);
            BigDecimal value = plain.matcher(text).matches() ? new BigDecimal(text.toString()) : null;
            long expected = value == null || value.scale() > scale
                    ? QuickParser.NOT_PLAIN
                    : value.movePointRight(scale).longValueExact();
            byte[] bytes = ("7" + text + "7.".repeat(random.nextInt(5))).getBytes(ISO_8859_1);
            assertThat(QuickParser.exact(bytes, 1, 1 + text.length(), scale))
                    .as(text.toString())
                    .isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4, 100, 1582, 1900, 1969, 1970, 2000, 2024, 2026, 9999})
    void quickDatesAgreeWithTheCalendar(int year) {
        for (int month = 0; month <= 13; month++) {
            for (int day = 0; day <= 32; day++) {
                String text = String.format(Locale.ROOT, "%04d-%02d-%02d", year, month, day);
                boolean real =
                        month >= 1 && month <= 12 && YearMonth.of(year, month).isValidDay(day);
                assertThat(QuickParser.date(text.getBytes(UTF_8), 0, text.length()))
                        .as(text)
                        .isEqualTo(real ? LocalDate.parse(text).toEpochDay() : QuickParser.NOT_PLAIN);
            }
        }
    }

    @Test
    void aDamagedTimeIsRefusedOrReadAsAnother() {
        Random random = new Random(1);
        String alphabet = "0129-:.+TZ é";
        int refused = 0;
        for (int round = 0; round < 20_000; round++) {
            StringBuilder text = new StringBuilder("2026-02-03T09:00:00.25+01:00");
            text.setCharAt(random.nextInt(text.length()), alphabet.charAt(random.nextInt(alphabet.length())));
            try {
                Column time = parse(Type.INSTANT, text.substring(0, random.nextInt(text.length() + 1)));
                assertThat(ValueDomain.contains(Type.INSTANT, time.getLong(0))).isTrue();
            } catch (BadValueException e) {
                refused++;
            }
        }
        assertThat(refused).isBetween(10_000, 19_999);
    }

    private static Column parse(Type type, String text) {
        ColumnBuilder column = new ColumnBuilder(type, 1);
        BERLIN.append(text, column);
        return column.build();
    }
}
