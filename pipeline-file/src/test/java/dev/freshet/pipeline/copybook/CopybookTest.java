package dev.freshet.pipeline.copybook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.pipeline.copybook.Copybook.BinarySize;
import dev.freshet.records.FreshetException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CopybookTest {
    private static final String CARDS = """
            000100* A comment. With periods.
            000200 01  SALE.                                                        SALE0001
            000300     05  STATE  PIC X VALUE 'A. B'.                               SALE0002
            000400         88  IS-OPEN VALUES 'A' THRU 'C', "D".
            000500     05  FILLER PIC X(3).
            000600     05  BUYER.
            000700         10  NAME picture is x(4). *> the rest is a comment.
            000800     05  SELLER REDEFINES BUYER.
            000900         10  NAME PIC XX.
                       EJECT
            001000     05  LINE-ITEM OCCURS 2 TIMES INDEXED BY I USAGE COMP-3.
            001100         10  PRICE
            001200             PIC S9(3)V99 OCCURS 2.
            """;

    @Test
    void fieldsAreTheLeavesLessFillers() {
        assertThat(describe(CARDS, BinarySize.IBM))
                .containsExactly(
                        "state 0 varchar(1)",
                        "buyer_name 4 varchar(4)",
                        "seller_name 4 varchar(2)",
                        "price_1_1 8 decimal(5,2)",
                        "price_1_2 11 decimal(5,2)",
                        "price_2_1 14 decimal(5,2)",
                        "price_2_2 17 decimal(5,2)");
    }

    @Test
    void binaryFieldsTakeTheRoomThatTheirCompilerGives() {
        String copybook = "01 R.\n 05 A PIC 99 COMP.\n 05 B PIC X.\n 05 C PIC S9(9) COMP-5 SYNC.\n 05 D PIC 9(10).";

        assertThat(describe(copybook, BinarySize.IBM))
                .containsExactly("a 0 int", "b 2 varchar(1)", "c 4 int", "d 8 bigint");
        assertThat(describe(copybook, BinarySize.GNUCOBOL))
                .containsExactly("a 0 int", "b 1 varchar(1)", "c 4 int", "d 8 bigint");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            05 A PIC X 05 B PIC X.;             is a period missing
            05 A PIC Q(3).;                     the picture "Q(3)" cannot be read
            05 A PIC X COMP-3.;                 needs a picture of up to 38 digits
            05 A PIC X. 05 B REDEFINES C PIC X.; it redefines "C"
            05 A PIC X OCCURS 3 DEPENDING N.;   it depends on "N"
            05 A PIC X. 05 A PIC X.;            gives the same column
            05 A.;                              neither a picture nor fields
            05 A PIC X(9999) OCCURS 9999.;      the record is longer than
            COPY OTHER.;                        COPY is not followed
            """)
    void aMistakeIsNamedWithItsLine(String entries, String message) {
        assertThatThrownBy(() -> describe("01 R.\n" + entries, BinarySize.IBM))
                .isInstanceOf(FreshetException.class)
                .hasMessageStartingWith("r.cpy:2: ")
                .hasMessageContaining(message);
    }

    @Test
    void damagedTextGivesALayoutOrOneClearFailure() {
        Random random = new Random(6);
        String symbols = "09XSVP().,' \n-*$Z";
        for (int trial = 0; trial < 2_000; trial++) {
            StringBuilder text = new StringBuilder(CARDS);
            text.setCharAt(random.nextInt(text.length()), symbols.charAt(random.nextInt(symbols.length())));
            try {
                assertThat(describe(text.toString(), BinarySize.IBM)).isNotEmpty();
            } catch (FreshetException e) {
                assertThat(e).hasMessageStartingWith("r.cpy:");
            }
        }
    }

    private static List<String> describe(String copybook, BinarySize sizes) {
        return Copybook.parse("r.cpy", copybook, sizes).fields().stream()
                .map(field -> field.name() + " " + field.offset() + " "
                        + field.shape().type())
                .toList();
    }
}
