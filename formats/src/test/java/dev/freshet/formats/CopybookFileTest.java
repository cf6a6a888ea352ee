package dev.freshet.formats;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.pipeline.copybook.Copybook;
import dev.freshet.records.FreshetException;
import dev.freshet.records.fixed.FixedFormat;
import dev.freshet.records.fixed.FixedFormat.BadNumbers;
import dev.freshet.records.fixed.FixedFormat.Floats;
import dev.freshet.records.fixed.FixedFormat.Framing;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CopybookFileTest {
    private static final Charset EBCDIC = Charset.forName("IBM037");
    private static final String ORDER = """
            01 ORDER-RECORD.
               05 N PIC 9.
               05 ITEM PIC X OCCURS 0 TO 3 DEPENDING ON N.
               05 TOTAL PIC S9(3) COMP-3.
            """;

    @TempDir
    Path folder;

    @ParameterizedTest(name = "{0} holding {2}")
    @CsvSource(delimiter = ';', textBlock = """
            PIC S9(3)V99 COMP-3;          IBM037;   12345d;           -123.45
            PIC S9(3)V99 COMP-3;          IBM037;   00000d;           0.00
            PIC S9(3)V99 COMP-3;          IBM037;   404040;           ∅
            PIC S9(3)V99 COMP-3;          IBM037;   000000;           ∅
            PIC S9(3)V99 COMP-3;          US-ASCII; 202020;           ∅
            PIC 9(4) COMP-6;              US-ASCII; 2020;             2020
            PIC S9(3);                    IBM037;   f1f2d0;           -120
            PIC S9(3);                    IBM273;   f1f2c0;           120
            PIC S9(3);                    IBM037;   40f2d1;           -21
            PIC S9(3);                    US-ASCII; 313272;           -122
            PIC S9(3);                    US-ASCII; 31324b;           -122
            PIC S99 SIGN LEADING SEPARATE; US-ASCII; 2d3132;          -12
            PIC S9(4) COMP;               IBM037;   0a0d;             2573
            PIC S9(4) COMP;               US-ASCII; fffe;             -2
            PIC S9(4) COMP-5;             US-ASCII; feff;             -2
            PIC S9(4) COMP-5;             IBM037;   7fff;             32767
            PIC 9(18) COMP-5;             IBM037;   ffffffffffffffff; 18446744073709551615
            BINARY-DOUBLE;                US-ASCII; 0000000000000080; -9223372036854775808
            PIC 99PPP;                    US-ASCII; 3132;             12000
            PIC VPP99;                    US-ASCII; 3132;             0.0012
            PIC $$,$$9.99CR;              US-ASCII; 24312c3233342e35304352; -1234.50
            COMP-1;                       US-ASCII; cdcccc3d;         0.1
            PIC X(4);                     IBM273;   40c04040;         ' ä'
            PIC X(2);                     IBM01140; 9f00;             €
            PIC X(2);                     IBM037;   ffff;             ∅
            PIC X(4);                     Shift_JIS; 93fa2020;        日
            PIC N(2);                     IBM037;   00eb0020;         ë
            """)
    void aFieldHasItsValue(String clauses, Charset encoding, String hex, String value) throws IOException {
        Reading reading = read(format("01 F " + clauses + ".", Framing.FIXED), encoding, hex);

        assertThat(reading.refusals()).isEmpty();
        assertThat(reading.rows()).containsExactly(value);
    }

    @ParameterizedTest(name = "{0} holding {1}")
    @CsvSource(delimiter = ';', textBlock = """
            PIC S9(5) COMP-3; 124040; X'124040' is no packed number
            PIC S9(5) COMP-3; 1a345c; X'1A345C' is no packed number
            PIC 9(3);         f1f240; "12 " is no zoned number
            PIC S9(3);        f1d2f3; "1K3" is no zoned number
            COMP-1;           7fc00000; X'7FC00000' is no float number
            """)
    void aMalformedNumberRejectsItsRecord(String clauses, String hex, String reason) throws IOException {
        Reading reading = read(format("01 F " + clauses + ".", Framing.FIXED), EBCDIC, hex);

        assertThat(reading.rows()).isEmpty();
        assertThat(reading.refusals()).containsExactly("1 f: " + reason);
        assertThat(reading.unreadable().get(0).text()).isEqualToIgnoringCase("X'" + hex + "'");
    }

    @ParameterizedTest
    @CsvSource({"REJECT, ∅", "NULLIFY, ∅", "COBRIX, 0.0"})
    void spacesInAPackedFieldAreNeverANumber(BadNumbers rule, String zonedWithPlaces) throws IOException {
        FixedFormat plain =
                format("01 R. 05 A PIC S99V9 COMP-3. 05 B PIC 99. 05 C PIC 9V9. 05 D PIC 9V9.", Framing.FIXED);
        var format = new FixedFormat(plain.layout(), null, null, plain.floats(), rule, plain.widthUnit());

        assertThat(read(format, EBCDIC, "4040 4040 4040 ffff").rows()).containsExactly("∅|∅|" + zonedWithPlaces + "|∅");
    }

    @Test
    void hexadecimalFloatsAreReadWhereTheUserSaysSo() throws IOException {
        FixedFormat ieee = format("01 R. 05 A COMP-1. 05 B COMP-2.", Framing.FIXED);
        var hex = new FixedFormat(ieee.layout(), null, null, Floats.HEX, ieee.badNumbers(), ieee.widthUnit());

        assertThat(read(hex, EBCDIC, "c276a000 4118000000000000").rows()).containsExactly("-118.625|1.5");
    }

    @Test
    void floatsInEbcdicNeedTheSettingUnlessTheyCannotBeHexadecimal() throws IOException {
        FixedFormat unset = format("01 R. 05 A COMP-1.", Framing.FIXED);

        assertThatThrownBy(() -> read(unset, EBCDIC, "c276a000 00000000 41180000"))
                .hasMessageContaining("set floats: hex or floats: ieee");
        assertThat(read(unset, EBCDIC, "41180000 41080000").rows()).containsExactly("9.5", "8.5");
    }

    @Test
    void declaredColumnsPickFieldsAndGiveThemTypes() throws IOException {
        FixedFormat format = format("01 R. 05 ZIP PIC 9(3). 05 DAY PIC 9(8) COMP-3. 05 RAW PIC XX. 05 N PIC 9.", null);
        Path file = write("303037 020260203f 00ff 3f  313233 000000000f 4142 3f");

        assertThat(Reading.of(file, Reading.settings(format, US_ASCII, "day: date", "zip: text", "raw: bytes"))
                        .rows())
                .containsExactly("2026-02-03|007|AP8=", "∅|123|QUI=");
    }

    @Test
    void whatFollowsATableMovesUpOnlyInAShorterRecord() throws IOException {
        String[] rows = {"1|A|∅|∅|5", "0|∅|∅|∅|-7", "3|A|B|C|1"};

        assertThat(read(format(ORDER, Framing.FIXED), EBCDIC, "f1c1c2c3005c f0404040007d f3c1c2c3001c")
                        .rows())
                .containsExactly(rows);
        assertThat(read(format(ORDER, Framing.RDW), EBCDIC, "00080000f1c1005c 00070000f0007d 000a0000f3c1c2c3001c")
                        .rows())
                .containsExactly(rows);
        assertThat(read(format(ORDER, Framing.RDW), EBCDIC, "00040000f1c1005c 00030000f0007d 00060000f3c1c2c3001c")
                        .rows())
                .containsExactly(rows);
    }

    @Test
    void blocksOfRecordsAreAskedAboutAndRead() throws IOException {
        String blocks = "00130000 00080000f1c1005c 00070000f0007d 8000000e 000a0000f3c1c2c3001c";

        assertThat(read(format(ORDER, Framing.BDW), EBCDIC, blocks).rows())
                .containsExactly("1|A|∅|∅|5", "0|∅|∅|∅|-7", "3|A|B|C|1");
        assertThatThrownBy(() -> read(format(ORDER, Framing.RDW), EBCDIC, blocks))
                .hasMessageContaining("set record: bdw");
    }

    @Test
    void ebcdicNeedsItsCodePageOnlyForCharactersThatDependOnIt() throws IOException {
        assertThat(read(format(ORDER, Framing.FIXED), null, "f1c14040005c").rows())
                .containsExactly("1|A|∅|∅|5");
        assertThatThrownBy(() -> read(format(ORDER, Framing.FIXED), null, "f14a4040005c"))
                .hasMessageContaining("set encoding: IBM037");
    }

    @Test
    void tablesWithinTablesVaryEachOnItsOwn() throws IOException {
        FixedFormat format = format("""
                01 R. 05 N PIC 9.
                   05 G OCCURS 3 DEPENDING N. 10 M PIC 9. 10 V PIC X OCCURS 2 DEPENDING M.
                   05 Z PIC X.
                """, Framing.RDW);

        assertThat(read(format, EBCDIC, "000b0000 f2 f1c1 f2c2c3 e9").rows()).containsExactly("2|1|A|∅|2|B|C|∅|∅|∅|Z");
    }

    @Test
    void aCountOutOfRangeAndARecordCutShortAreRejected() throws IOException {
        assertThat(read(format(ORDER, Framing.FIXED), EBCDIC, "f4c1c2c3005c f1c1")
                        .refusals())
                .satisfiesExactly(
                        count -> assertThat(count).isEqualTo("1 n: it is no count from 0 to 3"),
                        cut -> assertThat(cut).startsWith("2 the file ends after 2 of the record's 6 bytes"));
    }

    @Test
    void aFileThatIsNotWhatTheSettingsSayFailsAsAWhole() {
        assertThatThrownBy(() -> read(format(ORDER, null), EBCDIC, "00080000f1c1005c".repeat(3)))
                .hasMessageContaining("set record: rdw");
        assertThatThrownBy(() -> read(format(ORDER, Framing.FIXED), EBCDIC, "f1c1c2c3005c40".repeat(20)))
                .hasMessageContaining("most of its records do not fit the layout of 6 bytes");
        assertThatThrownBy(() -> read(format(ORDER, Framing.RDW), EBCDIC, "f1c1c2c3005c"))
                .hasMessageContaining("a record descriptor word is missing");
    }

    @Test
    void damagedBytesGiveRowsRejectsOrOneClearFailure() throws IOException {
        Random random = new Random(6);
        String copybook = ORDER + "05 E PIC -ZZ.9. 05 B PIC S9(4) COMP. 05 T REDEFINES B PIC XX. 05 F COMP-1.";
        byte[] sound = HexFormat.of().parseHex("00130000f1c1005c6040f14bf5000141080000".repeat(4));
        int outcomes = 0;
        for (int trial = 0; trial < 300; trial++) {
            byte[] bytes = sound.clone();
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            try {
                Reading reading = read(
                        format(copybook, Framing.RDW), EBCDIC, HexFormat.of().formatHex(bytes));
                outcomes += reading.rows().size() + reading.refusals().size();
            } catch (FreshetException e) {
                assertThat(e).hasMessageContaining("record descriptor word");
            }
        }
        assertThat(outcomes).isGreaterThan(600);
    }

    private static FixedFormat format(String copybook, @Nullable Framing framing) {
        return FixedFormat.of(Copybook.parse("test.cpy", copybook, Copybook.BinarySize.IBM), framing);
    }

    private Reading read(FixedFormat format, Charset encoding, String hex) throws IOException {
        return Reading.of(write(hex), Reading.settings(format, encoding));
    }

    private Path write(String hex) throws IOException {
        return Files.write(folder.resolve("data.bin"), HexFormat.of().parseHex(hex.replace(" ", "")));
    }
}
