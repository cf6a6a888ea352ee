package dev.freshet.formats.parquet;

import dev.freshet.formats.input.FilePosition;
import dev.freshet.formats.input.RecordBatch;
import dev.freshet.formats.input.RecordScanner;
import dev.freshet.formats.input.UnusableFileException;
import dev.freshet.formats.parquet.ParquetColumn.Trait;
import dev.freshet.formats.values.ColumnSlots;
import dev.freshet.formats.values.FileHeader;
import dev.freshet.formats.values.RecordLayout;
import dev.freshet.formats.values.RecordSplitter;
import dev.freshet.records.Messages;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The layout of a Parquet file's records, whose columns are put in the cells of their slots. */
public final class ParquetLayout implements RecordLayout {
    private final List<Integer> columnOfSlot;
    private final ColumnRoute[] routes;
    private final ValueSpeller speller;

    /** Matches the columns as it would those of a header, and refuses the same files. */
    public ParquetLayout(List<ParquetColumn> columns, ColumnSlots slots, Consumer<String> notices) {
        FileHeader header = new FileHeader("the file", headings(columns, slots), slots);
        header.check("", notices);
        this.columnOfSlot = header.cells();
        this.routes = IntStream.range(0, slots.count())
                .filter(slot -> columnOfSlot.get(slot) != ABSENT)
                .mapToObj(slot -> route(columns, columnOfSlot.get(slot), slots, slot))
                .toArray(ColumnRoute[]::new);
        this.speller = new ValueSpeller(columns);
        if (routes.length == 0) {
            throw new UnusableFileException("it has none of " + slots.describeColumns() + "; it has "
                    + ColumnSlots.list(columns.stream().map(ParquetColumn::path).toList()));
        }
    }

    @Override
    public FilePosition start() {
        return RecordStream.FIRST_ROW;
    }

    @Override
    public RecordScanner scanner() {
        return RecordScanner.ofSizes(RowRecord::size);
    }

    @Override
    public RecordSplitter splitter() {
        int cellCount = routes[routes.length - 1].slot() + 1;
        return (bytes, from, to, cells) -> {
            if (RowRecord.isTooLong(bytes, from)) {
                throw new BadValueException("the row is over the limit of " + Limits.MAX_ROW_BYTES + " bytes");
            }
            cells.reset(bytes, cellCount == routes.length ? 0 : cellCount);
            for (ColumnRoute route : routes) {
                route.fill(bytes, from, speller, cells);
            }
            return true;
        };
    }

    @Override
    public int cellOf(int slot) {
        return columnOfSlot.get(slot) == ABSENT ? ABSENT : slot;
    }

    /** As with tabs, nothing hints at the decimal mark of numbers that are stored as text. */
    @Override
    public byte delimiter() {
        return '\t';
    }

    @Override
    public boolean isText() {
        return false;
    }

    /** DuckDB has checked the file's text, but not its bytes. */
    @Override
    public boolean hasUtf8Cells(RecordBatch records) {
        return Arrays.stream(routes).noneMatch(route -> route.way() == ColumnRoute.Way.RAW_BYTES);
    }

    @Override
    public String show(byte[] bytes, int from, int to) {
        if (RowRecord.isTooLong(bytes, from)) {
            return "...";
        }
        ByteWriter json = new ByteWriter();
        speller.writeRow(bytes, from, json);
        return json.toString();
    }

    /** A struct and its members hold the same values, so whichever of them is not read goes without a name. */
    private static List<String> headings(List<ParquetColumn> columns, ColumnSlots slots) {
        List<String> headings = new ArrayList<>();
        int lastReadWhole = -1;
        for (ParquetColumn column : columns) {
            int index = headings.size();
            boolean read = slots.find(column.path()) != ColumnSlots.UNKNOWN;
            headings.add(read || (column.trait() != Trait.STRUCT && index > lastReadWhole) ? column.path() : "");
            lastReadWhole = read ? Math.max(lastReadWhole, index + column.descendants()) : lastReadWhole;
        }
        return headings;
    }

    private static ColumnRoute route(List<ParquetColumn> columns, int index, ColumnSlots slots, int slot) {
        ParquetColumn column = columns.get(index);
        boolean rounded = columns.subList(index, index + column.descendants() + 1).stream()
                .anyMatch(within -> within.trait() == Trait.ROUNDED);
        if (rounded && !slots.type(slot).equals(Type.DOUBLE)) {
            throw new UnusableFileException(Messages.quote(column.path()) + " holds decimals of over "
                    + Type.MAX_DECIMAL_DIGITS
                    + " digits, which cannot be read exactly; export them as text or with fewer"
                    + " digits, or read them into a double column");
        }
        return ColumnRoute.of(index, column, slot, slots.type(slot));
    }
}
