package dev.freshet.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.FreshetException;
import dev.freshet.records.spec.FileFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
    private static final String[] COLUMNS = {"id: int not null", "label: text", "unit_price: decimal(8,2)"};
    private static final ReadSettings KEYLESS = Reading.keyless(COLUMNS);
    private static final ReadSettings KEYED = Reading.settings(FileFormat.DETECTED, List.of("id"), COLUMNS);
    private static final String HEADER = "id,label,unit_price\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,label,unit_price\n1,Zoë,1234.5\n2,,7\n",
                "id,label,unit_price\r\n1,Zoë,1234.5\r\n2,,7",
                "id,label,unit_price\r1,Zoë,1234.5\r2,,7\r",
                "id,label,unit_price\r\r\n1,Zoë,1234.5\r\r\n2,,7\n\u001a",
                "\uFEFFid;label;unit_price\n1;Zoë;1.234,50\n2;;7\n",
                "sep=|\nid|label|unit_price\n1|Zoë|1234.5|\n2||7|\n",
                "Price list,,\nid\n\n Unit Price ,ID,Label\n\"1,234.50\",1,Zoë\n,,\n  \n7,2,\n",
                "id\tlabel\tunitPrice\t\t\n1\tZoë\t1 234,5\t\t\n2\t\t7\n",
                "id, label, unit_price\n1, Zoë, 1234.5\n2, , \"7\"\n",
                ",\"id\",label,note,unit_price\n0,\"1\",\"Zoë\",\"a\nb\",1234.5\n1,2,,,7\n",
                "id,label,unit_price\n1,Zoë,1234.5\nid,label,unit_price\n2,,7\n"
            })
    void theSameRowsComeOutHoweverTheyWereSaved(String content) throws IOException {
        Reading reading = read(content, KEYLESS);
        assertThat(reading.refusals()).isEmpty();
        assertThat(reading.rows()).containsExactly("1|Zoë|1234.50", "2|∅|7.00");
    }

    @Test
    void quotesTellTheEmptyStringFromNullAndSpacesCount() throws IOException {
        assertThat(read(HEADER + "1,,\n2,\"\",\"\"\n3, a ,NULL\n4,NULL, \n5,5\" disk,\n", KEYLESS)
                        .rows())
                .containsExactly("1|∅|∅", "2||∅", "3| a |∅", "4|∅|∅", "5|5\" disk|∅");
    }

    @Test
    void aSpaceAfterTheDelimiterIsTextUnlessTheHeaderHasItToo() throws IOException {
        assertThat(read("\"id\",\"label\"\n1, a\n", KEYLESS).rows()).containsExactly("1| a|∅");
        assertThat(read("id, label\n1,a\n2, b\n", KEYLESS).rows()).containsExactly("1|a|∅", "2| b|∅");
    }

    @Test
    void aShortDeleteTakesNothingFromTheRowBefore() throws IOException {
        assertThat(read("_op,id,_source_time\ninsert,1,2026-02-03\ndelete,1\n", KEYED)
                        .notes())
                .containsExactly("0|2026-02-03T00:00:00Z|2", "2|∅|3");
    }

    @Test
    void aBadRowIsRefusedWithItsLineAndTheRestIsRead() throws IOException {
        Reading reading = read(HEADER + """
                1,"two
                lines",1
                2,a,1.005
                3,Smith, John,
                4,short
                5,"never closed,1
                6,fine,1
                7,"a "stray" quote",1
                ,a,1
                9,"open at the end,1
                10,fine,1
                """, KEYLESS);
        assertThat(reading.rows()).containsExactly("1|two\nlines|1.00", "6|fine|1.00", "10|fine|1.00");
        assertThat(reading.notes()).containsExactly("0|∅|2", "0|∅|8", "0|∅|12");
        assertThat(reading.refusals())
                .containsExactly(
                        "4 unit_price: 1.005 has more decimal places than decimal(8,2) holds",
                        "5 the row has 4 fields where 3 are expected; put quotes around a value that holds the delimiter",
                        "6 the row has 2 fields where 3 are expected",
                        "7 the quote that opens field 2 is not closed",
                        "9 field 2 has a stray quote; within quotes, write it twice",
                        "10 id: a value is required",
                        "11 the quote that opens field 2 is not closed");
        assertThat(reading.unreadable().get(3).text()).isEqualTo("5,\"never closed,1");
    }

    @Test
    void aDeleteNeedsOnlyItsKey() throws IOException {
        Reading reading = read("""
                _op,id,label,unit_price,_source_time
                DELETE,1
                delete,2,old,n/a,2026-02-03 10:00+01:00
                update,3,a,1,
                ,4,a,1,
                delete,,a,1,
                upsert,6,a,1,
                update,7,a,1,soon
                update,8,b,2,
                """, KEYED);
        assertThat(reading.rows()).containsExactly("1|∅|∅", "2|old|∅", "3|a|1.00", "4|a|1.00", "8|b|2.00");
        assertThat(reading.notes()).containsExactly("2|∅|2", "2|2026-02-03T09:00:00Z|3", "1|∅|4", "0|∅|5", "1|∅|9");
        assertThat(reading.refusals())
                .containsExactly(
                        "6 id: a value is required",
                        "7 _op: \"upsert\" is not insert, update or delete",
                        "8 _source_time: \"soon\" is not a time such as 2026-02-03T09:00:00");
    }

    @Test
    void aKeyedSourcesFileMayLackColumnsThatOnlyNewRowsNeed() throws IOException {
        ReadSettings strict = Reading.settings(FileFormat.DETECTED, List.of("id"), "id: int", "label: text not null");
        Reading reading = read("_op,id\ndelete,1\ninsert,2\n", strict);
        assertThat(reading.rows()).containsExactly("1|∅", "2|∅");
        assertThat(reading.refusals()).isEmpty();
    }

    @Test
    void aKeylessSourceOnlyTakesInserts() throws IOException {
        assertThat(read("_op,id\ninsert,1\nupdate,1\ndelete,1\n", KEYLESS).refusals())
                .containsExactly(
                        "3 _op: update needs a key, and source items has none",
                        "4 _op: delete needs a key, and source items has none");
    }

    @Test
    void missingAndExtraColumnsAreNoticed() throws IOException {
        Reading reading = read("Report\nid,colour,label\n1,red,a\n", KEYLESS);
        assertThat(reading.rows()).containsExactly("1|a|∅");
        assertThat(reading.notices())
                .map(notice -> notice.substring(notice.indexOf("items.csv")))
                .containsExactly(
                        "items.csv: loading NULL for what the header lacks: \"unit_price\"",
                        "items.csv: ignoring what source items has no column for: \"colour\"",
                        "items.csv: skipping what is above the header on line 2");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "->", textBlock = """
            label,unit_price/a,1        -> line 1: the header lacks "id"
            id,lable,unit_price/1,a,1   -> "lable" looks like a misspelling of "label"
            _opp,id/delete,1            -> "_opp" looks like a misspelling of "_op"
            id,label,Label/1,a,b        -> names "label" twice, in fields 2 and 3
            1,a,1/2,b,2                 -> no line names the columns of source items
            1,a,1/2,id,2/3,c,3          -> no line names the columns of source items
            """)
    void aHeaderThatWouldLoseDataFailsTheFile(String lines, String message) {
        assertThatThrownBy(() -> read(lines.replace('/', '\n'), KEYLESS))
                .isInstanceOf(FreshetException.class)
                .hasMessageContaining("items.csv: ")
                .hasMessageContaining(message);
    }

    @Test
    void withoutAHeaderColumnsComeInTheSourcesOrder() throws IOException {
        ReadSettings settings =
                Reading.settings(new FileFormat(null, null, false, null, null, null), List.of(), COLUMNS);
        assertThat(read("1;a,b;1,5\n2;c;2\n", settings).rows()).containsExactly("1|a,b|1.50", "2|c|2.00");
        assertThat(read("1|a|1.5|\n", settings).rows()).containsExactly("1|a|1.50");
        assertThatThrownBy(() -> read("1,a\n", settings)).hasMessageContaining("no line has a field for each");
    }

    @Test
    void anyAsciiDelimiterCanBeSet() throws IOException {
        ReadSettings settings = Reading.settings(new FileFormat(null, ' ', true, null, null, null), List.of(), COLUMNS);
        assertThat(read("id label unit_price\n1 \"a b\" 2\n2  3\n", settings).rows())
                .containsExactly("1|a b|2.00", "2|∅|3.00");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\n \n", HEADER, "id,label,unit_price"})
    void aFileWithNoRowsIsNoFailure(String content) throws IOException {
        Reading reading = read(content, KEYLESS);
        assertThat(reading.rows()).isEmpty();
        assertThat(reading.refusals()).isEmpty();
    }

    private Reading read(String content, ReadSettings settings) throws IOException {
        return Reading.of(folder.resolve("items.csv"), content, settings);
    }
}
