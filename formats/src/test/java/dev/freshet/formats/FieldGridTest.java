package dev.freshet.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.block.UnreadableRow;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FieldGridTest {
    private static final String HEADER = "id,name,amount,at,_source_time,mark\n";
    private static final List<String> ODD_LINES = List.of(
            "\n",
            " , ,,,,\n",
            HEADER,
            ",no id,1.00,,,MARK\n",
            "1,too few,MARK\n",
            "1,too,2.00,,,many,MARK\n",
            "1," + ",".repeat(200) + "MARK\n",
            "1,bad amount,1.005,,,MARK\n",
            "1,bad time,1.00,,yesterday,MARK\n",
            " 7 , spaces , 1.5 ,NULL,,MARK\r\n");

    @TempDir
    Path folder;

    /** A quote in each record keeps it from the grid. */
    @Test
    void readingByColumnsGivesWhatReadingByRowsDoes() throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        StringBuilder text = new StringBuilder(HEADER);
        for (int id = 0; id < 20_000; id++) {
            text.append(
                    id > 100 && random.nextInt(200) == 0
                            ? ODD_LINES.get(random.nextInt(ODD_LINES.size()))
                            : id + "," + "é-".repeat(random.nextInt(60)) + "," + random.nextInt(999)
                                    + ".25,2026-02-03 09:00:00,2026-02-03T09:00:00Z,MARK\n");
        }
        ReadSettings settings = Reading.keyless(
                "id: bigint not null", "name: text", "amount: decimal(9,2)", "at: timestamp", "mark: text");

        Reading byColumns = Reading.of(folder.resolve("plain.csv"), text.toString(), settings);
        Reading byRows =
                Reading.of(folder.resolve("quoted.csv"), text.toString().replace("MARK", "\"MARK\""), settings);

        assertThat(byColumns.rows()).hasSizeGreaterThan(19_000).isEqualTo(byRows.rows());
        assertThat(byColumns.notes()).isEqualTo(byRows.notes());
        assertThat(refusals(byColumns)).isNotEmpty().isEqualTo(refusals(byRows));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a,b\nc,d,e,f\n", "a,b,c,d\ne,f\n", "a\nb,c,d,e,f\n"})
    void aFieldTooFewAndOneTooManyDoNotMakeUpForEachOther(String lines) throws IOException {
        Reading reading = Reading.of(
                folder.resolve("uneven.csv"),
                "x,y,z\n1,2,3\n" + lines + "4,5,6\n",
                Reading.keyless("x: text", "y: text", "z: text"));

        assertThat(reading.rows()).hasSize(2);
        assertThat(reading.unreadable()).extracting(UnreadableRow::line).containsExactly(3L, 4L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int not null  | 7          | 12345678   | 0
            int not null  | 7          | -2147483648 | 0
            int not null  | 7          | 2147483648 | 1
            int not null  | 7          | 1x         | 1
            int not null  | 7          | 1:         | 1
            int not null  | 7          | ''         | 1
            bigint        | 7          | 1.5        | 1
            decimal(3,2)  | 7          | 10         | 1
            date not null | 2026-01-31 | 2024-02-29 | 0
            date not null | 2026-01-31 | 2026-02-29 | 1
            date not null | 2026-01-31 | 2026-13-01 | 1
            date not null | 2026-01-31 | 0000-01-01 | 1
            date not null | 2026-01-31 | 2026-01-0x | 1
            """)
    void aColumnThatIsNotStoredIsCheckedAllTheSame(String type, String plain, String odd, int refused)
            throws IOException {
        String text = "id,x\n1," + plain + "\n2," + odd + "\n3," + plain + "\n";
        ReadSettings settings = Reading.keyless("id: int", "x: " + type);

        Reading stored = Reading.of(folder.resolve("stored.csv"), text, settings);
        Reading checked = Reading.of(folder.resolve("checked.csv"), text, settings.storingOnly(List.of("id")));

        assertThat(refusals(checked)).hasSize(refused).isEqualTo(refusals(stored));
        assertThat(checked.rows()).hasSize(3 - refused);
    }

    private static List<String> refusals(Reading reading) {
        return reading.unreadable().stream()
                .map(row -> row.line() + ": " + row.reason())
                .toList();
    }
}
