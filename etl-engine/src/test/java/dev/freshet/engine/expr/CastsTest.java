package dev.freshet.engine.expr;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.TextFormatter;
import dev.freshet.records.pack.TextParser;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CastsTest {
    private static final ZoneId ZONE = ZoneId.of("Europe/Berlin");

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            int           ; 7                   ; decimal(12,2) ; 7.00
            bigint        ; 2147483648          ; int           ; fails: too large for int
            decimal(5,3)  ; 1.250               ; decimal(3,2)  ; 1.25
            decimal(5,3)  ; 1.255               ; decimal(3,2)  ; fails: more decimal places
            decimal(38,0) ; 9223372036854775808 ; bigint        ; fails: too large for bigint
            double        ; 0.1                 ; decimal(3,2)  ; 0.10
            double        ; 2.5                 ; int           ; fails: more decimal places
            decimal(3,2)  ; 0.10                ; double        ; 0.1
            bigint        ; 9007199254740993    ; double        ; fails: more digits than a double holds
            int           ; 1                   ; boolean       ; true
            int           ; 4                   ; boolean       ; fails: not true or false
            text          ; 1.5                 ; int           ; fails: more decimal places
            text          ; Zoë                 ; varchar(3)    ; Zoë
            text          ; Zoë                 ; varchar(2)    ; fails: has 3 characters
            text          ; AP8=                ; bytes         ; AP8=
            date          ; 2026-02-03          ; instant       ; 2026-02-02T23:00:00Z
            timestamp     ; 2026-02-03T00:00    ; date          ; 2026-02-03
            timestamp     ; 2026-02-03T00:01    ; date          ; fails: has a time of day
            timestamp     ; 2026-10-25T02:30    ; instant       ; fails: where the clocks change
            date          ; 2026-02-03          ; int           ; fails: cannot become one of type int
            """)
    void aValueIsConvertedWholeOrFailsItsRow(String from, String value, String to, String expected) {
        ColumnBuilder values = new ColumnBuilder(Type.parse(from), 2);
        values.appendNull();
        new TextParser(ZONE).append(value, values);
        RowFailures failures = new RowFailures();

        Column converted = Casts.convert(values.build(), Type.parse(to), ZONE, failures);

        assertThat(converted.type()).hasToString(to);
        assertThat(converted.isNull(0) && !failures.has(0)).isTrue();
        if (expected.startsWith("fails: ")) {
            assertThat(failures.reason(1)).contains(expected.substring("fails: ".length()));
        } else {
            assertThat(TextFormatter.format(converted, 1)).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            int           ; bigint        ; bigint
            int           ; decimal(5,2)  ; decimal(12,2)
            decimal(38,0) ; decimal(5,2)  ; decimal(38,2)
            bigint        ; double        ; double
            varchar(3)    ; varchar(9)    ; varchar(9)
            varchar(3)    ; text          ; text
            date          ; timestamp     ; timestamp
            timestamp     ; instant       ; instant
            int           ; text          ;
            boolean       ; int           ;
            """)
    void typesOfOneFamilyHaveACommonType(String a, String b, String common) {
        Optional<Type> expected = Optional.ofNullable(common).map(Type::parse);
        assertThat(Casts.commonType(Type.parse(a), Type.parse(b))).isEqualTo(expected);
        assertThat(Casts.commonType(Type.parse(b), Type.parse(a))).isEqualTo(expected);
    }
}
