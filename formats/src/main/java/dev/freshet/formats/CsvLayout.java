package dev.freshet.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.records.type.BadValueException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The layout of delimited text.
 *
 * @param spaced whether a space follows every delimiter
 * @param cells for each slot, the cell that holds it
 * @param header the header's text; empty if there is none
 */
record CsvLayout(
        Position start, byte lineEnd, byte delimiter, boolean spaced, List<Integer> cells, Width width, String header)
        implements RecordLayout {
    /**
     * How many fields a row has.
     *
     * @param least up to the last one that the header names
     * @param declared the header's own
     * @param most with the empty ones that end every row, as where a delimiter follows each field
     */
    record Width(int least, int declared, int most) {}

    @Override
    public RecordScanner scanner() {
        return RecordScanner.ofFields(lineEnd, delimiter);
    }

    @Override
    public Splitter splitter(boolean mayBeWindows1252) {
        CsvSplitter fields = new CsvSplitter(delimiter, spaced);
        if (width.least() < 2) {
            return fields;
        }
        // Files that were joined end to end repeat their header.
        byte[] repeated = header.getBytes(UTF_8);
        return (bytes, from, to, into) ->
                !(to - from == repeated.length && Arrays.equals(bytes, from, to, repeated, 0, repeated.length))
                        && fields.split(bytes, from, to, into);
    }

    @Override
    public Optional<FieldGrid> grid() {
        return spaced || width.declared() > FieldGrid.MOST_FIELDS
                ? Optional.empty()
                : Optional.of(new FieldGrid(delimiter, width.declared(), header.getBytes(UTF_8)));
    }

    @Override
    public int cellOf(int slot) {
        return cells.get(slot);
    }

    @Override
    public void checkWidth(Cells row, boolean mayEndEarly) {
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
}
