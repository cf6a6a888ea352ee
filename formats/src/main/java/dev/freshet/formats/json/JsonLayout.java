package dev.freshet.formats.json;

import dev.freshet.formats.input.ByteSearch;
import dev.freshet.formats.input.FilePosition;
import dev.freshet.formats.input.FileSample;
import dev.freshet.formats.input.RecordBatch;
import dev.freshet.formats.input.RecordScanner;
import dev.freshet.formats.input.UnusableFileException;
import dev.freshet.formats.json.JsonScanner.Shape;
import dev.freshet.formats.values.ColumnSlots;
import dev.freshet.formats.values.NullWords;
import dev.freshet.formats.values.RecordCells;
import dev.freshet.formats.values.RecordLayout;
import dev.freshet.formats.values.RecordSplitter;
import dev.freshet.records.type.BadValueException;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The layout of JSON objects, whose members are put in the cells of their slots. */
public final class JsonLayout implements RecordLayout {
    private final ColumnSlots slots;
    private final NullWords nulls;
    private final byte lineEnd;
    private final Shape shape;
    /** Where objects share their lines, a line would not tell which one was rejected, so they are numbered. */
    private final boolean numbersObjects;
    /** The paths that the sample has beside a better one for the same column, as P is beside p. */
    private final Set<String> outranked;

    private JsonLayout(FileSample sample, ColumnSlots slots, NullWords nulls, Set<String> outranked) {
        this.slots = slots;
        this.nulls = nulls;
        this.lineEnd = sample.lineEnd();
        this.shape = shapeOf(sample);
        RecordBatch first = sample.records(new JsonScanner(lineEnd, shape, false), FilePosition.START);
        this.numbersObjects = first.count() > 1 && first.line(0) == first.line(1);
        this.outranked = outranked;
    }

    /** Whether a file whose name does not tell starts as JSON does. */
    public static boolean startsAsJson(FileSample sample) {
        int first = JsonScanner.skipSeparators(sample.bytes(), 0, sample.length(), Shape.ARRAY);
        return first < sample.length() ? sample.bytes()[first] == '{' : sample.firstVisible() == '[';
    }

    /** With no look at the members. */
    public static JsonLayout of(FileSample sample, ColumnSlots slots, NullWords nulls) {
        return new JsonLayout(sample, slots, nulls, Set.of());
    }

    public static JsonLayout detect(FileSample sample, ColumnSlots slots, NullWords nulls, Consumer<String> notices) {
        JsonLayout plain = of(sample, slots, nulls);
        RecordBatch records = sample.records(plain.scanner(), FilePosition.START);
        MemberPaths members = new MemberPaths(slots, Set.of());
        RecordSplitter splitter = plain.splitter(members);
        RecordCells cells = new RecordCells();
        String firstFault = null;
        for (int record = 0; record < records.count(); record++) {
            try {
                splitter.split(records.bytes(), records.start(record), records.end(record), cells);
            } catch (BadValueException e) {
                firstFault = firstFault != null ? firstFault : "line " + records.line(record) + ": " + e.reason();
            }
        }
        if (firstFault != null && !members.hasSeenColumn()) {
            throw new UnusableFileException(
                    firstFault + "; each row must be a JSON object that names " + slots.describeColumns());
        }
        members.describeUnread().forEach(notices);
        return new JsonLayout(sample, slots, nulls, members.outranked());
    }

    @Override
    public FilePosition start() {
        return FilePosition.START;
    }

    @Override
    public RecordScanner scanner() {
        return new JsonScanner(lineEnd, shape, numbersObjects);
    }

    @Override
    public RecordSplitter splitter() {
        return splitter(new MemberPaths(slots, outranked));
    }

    @Override
    public int cellOf(int slot) {
        return slot;
    }

    @Override
    public byte delimiter() {
        return ',';
    }

    @Override
    public String show(byte[] bytes, int from, int to) {
        return RecordLayout.super.show(bytes, startOfObject(bytes, from, to), to);
    }

    /** Where a record's own text starts. */
    public int startOfObject(byte[] bytes, int from, int to) {
        return JsonScanner.skipSeparators(bytes, from, to, shape);
    }

    private RecordSplitter splitter(MemberPaths members) {
        JsonSplitter objects = new JsonSplitter(members, nulls);
        return (bytes, from, to, cells) -> {
            int start = startOfObject(bytes, from, to);
            // Lines that were cut out of an array keep their commas.
            return objects.split(bytes, start, to > start && bytes[to - 1] == ',' ? to - 1 : to, cells);
        };
    }

    private static Shape shapeOf(FileSample sample) {
        byte[] bytes = sample.bytes();
        int first = JsonScanner.skipSeparators(bytes, 0, sample.length(), Shape.LINES);
        if (sample.firstVisible() == '[' && startsAsJson(sample)) {
            return Shape.ARRAY;
        } else if (sample.firstVisible() != '{') {
            return Shape.LINES;
        }
        int end = new JsonScanner(sample.lineEnd(), Shape.LINES, false).endOfObject(bytes, first, sample.length());
        if (end < 0) {
            return end == RecordScanner.NEEDS_MORE || objectsFillMostLines(sample) ? Shape.LINES : Shape.SEQUENCE;
        }
        int next = ByteSearch.skipSpaces(bytes, end + 1, sample.length());
        boolean goesOn = next < sample.length() && (bytes[next] == '{' || bytes[next] == ',');
        return goesOn && !objectsFillMostLines(sample) ? Shape.SEQUENCE : Shape.LINES;
    }

    /** Whether whole objects fill most lines, so that a first line of another kind is an exception. */
    private static boolean objectsFillMostLines(FileSample sample) {
        RecordBatch lines = sample.lines();
        long whole = IntStream.range(1, lines.count())
                .filter(line -> lines.end(line) > lines.start(line)
                        && lines.bytes()[lines.start(line)] == '{'
                        && lines.bytes()[lines.end(line) - 1] == '}')
                .count();
        return whole > 0 && whole * 2 >= lines.count() - 1;
    }
}
