package dev.freshet.formats.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.formats.input.ByteSearch;
import dev.freshet.formats.input.FilePosition;
import dev.freshet.formats.input.RecordScanner;
import dev.freshet.formats.values.FieldGrid;
import dev.freshet.formats.values.RecordCells;
import dev.freshet.formats.values.RecordLayout;
import dev.freshet.formats.values.RecordSplitter;
import dev.freshet.records.type.BadValueException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The layout of delimited text.
 *
 * @param cells for each slot, the cell that holds it
 * @param header the header's text; empty if there is none
 * @param rule the text of the line of dashes under it; empty if there is none
 */
public record CsvLayout(
        FilePosition start, CsvPunctuation punctuation, List<Integer> cells, Width width, String header, String rule)
        implements RecordLayout {
    /**
     * How many fields a row has.
     *
     * @param least up to the last one that the header names
     * @param declared the header's own
     * @param most with the empty ones that end every row, as where a delimiter follows each field
     */
    record Width(int least, int declared, int most) {}

    public CsvLayout with(CsvPunctuation other) {
        return new CsvLayout(start, other, cells, width, header, rule);
    }

    /** Whether a database's client has printed it. */
    boolean isReport() {
        return !rule.isEmpty();
    }

    /** Whether its columns are lined up between bars, where no client quotes a value. */
    boolean isDrawnTable() {
        return delimiter() == '|' && punctuation.padding() == CsvPunctuation.Padding.ALIGNED;
    }

    @Override
    public RecordScanner scanner() {
        return punctuation.scanner();
    }

    @Override
    public byte delimiter() {
        return punctuation.delimiter();
    }

    @Override
    public RecordSplitter splitter() {
        // Logs that were copied and truncated, and then joined, have NULs before some of their lines.
        RecordSplitter rows = rowSplitter();
        return (bytes, from, to, into) -> rows.split(bytes, ByteSearch.skipNuls(bytes, from, to), to, into);
    }

    private RecordSplitter rowSplitter() {
        RecordSplitter fields = punctuation.splitter();
        if (width.least() < 2 && !isReport()) {
            return fields;
        }
        // Files that were joined end to end repeat their header, and so do the pages of a report.
        byte[] repeatedHeader = header.getBytes(UTF_8);
        byte[] repeatedRule = rule.getBytes(UTF_8);
        return (bytes, from, to, into) -> !equals(repeatedHeader, bytes, from, to)
                && !equals(repeatedRule, bytes, from, to)
                && fields.split(bytes, from, to, into)
                && !(into.count() == 1 && ReportLines.isSummary(into.stripped(0)));
    }

    @Override
    public Optional<FieldGrid> grid() {
        boolean plain = punctuation.padding() == CsvPunctuation.Padding.NONE && !punctuation.escapes() && !isReport();
        return plain && width.declared() <= FieldGrid.MOST_FIELDS
                ? Optional.of(new FieldGrid(delimiter(), width.declared(), header.getBytes(UTF_8)))
                : Optional.empty();
    }

    @Override
    public int cellOf(int slot) {
        return cells.get(slot);
    }

    @Override
    public void checkWidth(RecordCells row, boolean mayEndEarly) {
        int count = row.count();
        boolean tooMany = count > width.most();
        for (int cell = width.declared(); cell < count; cell++) {
            tooMany |= row.hasValue(cell);
        }
        if (tooMany || (count < width.least() && !mayEndEarly)) {
            throw new BadValueException("the row has " + count + (count == 1 ? " field" : " fields") + " where "
                    + width.declared() + (width.declared() == 1 ? " is" : " are") + " expected"
                    + (tooMany ? "; put quotes around a value that holds the delimiter" : ""));
        }
    }

    private static boolean equals(byte[] line, byte[] bytes, int from, int to) {
        return to - from == line.length && Arrays.equals(bytes, from, to, line, 0, line.length);
    }
}
