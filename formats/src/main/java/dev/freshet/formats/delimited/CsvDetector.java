package dev.freshet.formats.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.formats.delimited.CsvPunctuation.Padding;
import dev.freshet.formats.input.FilePosition;
import dev.freshet.formats.input.FileSample;
import dev.freshet.formats.input.RecordBatch;
import dev.freshet.formats.input.UnusableFileException;
import dev.freshet.formats.values.ColumnSlots;
import dev.freshet.formats.values.FileHeader;
import dev.freshet.formats.values.RecordCells;
import dev.freshet.formats.values.RecordLayout;
import dev.freshet.records.Messages;
import dev.freshet.records.spec.Dialect;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Utf8;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Finds the delimiter and the header of delimited text. It does not have to guess from the look of the lines, since
 * the source says what the columns are: the right delimiter is the one that makes their names appear.
 */
public final class CsvDetector {
    public static final int MAX_TITLE_LINES = 100;

    /** A line that names so many slots, when it is split at this delimiter. */
    private record Candidate(byte delimiter, RecordBatch records, int record, List<String> names, long matches) {}

    private final FileSample sample;
    private final ColumnSlots slots;
    private final boolean hasHeader;
    private final Dialect dialect;
    /** The likeliest comes first, and wins a tie. */
    private final byte[] delimiters;

    private final RecordCells cells = new RecordCells();

    public CsvDetector(FileSample sample, ColumnSlots slots, FileFormat format, boolean tabsFirst) {
        this.sample = sample;
        this.slots = slots;
        this.hasHeader = format.header();
        this.dialect = format.dialect();
        Character declared = format.delimiter();
        if (declared != null && (declared > 0x7F || "\"\r\n".indexOf(declared) >= 0)) {
            throw new UnusableFileException(Messages.quote(declared.toString())
                    + " cannot be its delimiter; use an ASCII character other than a quote or a line end");
        }
        this.delimiters = (declared != null ? declared.toString() : tabsFirst ? "\t,;|" : ",;\t|").getBytes(UTF_8);
    }

    public CsvLayout detect(Consumer<String> notices) {
        return hasHeader ? fromHeader(findHeader(), notices) : withoutHeader();
    }

    private Candidate findHeader() {
        Candidate best = null;
        for (byte delimiter : delimiters) {
            RecordBatch records = records(delimiter, FilePosition.START);
            // A later line has to name more slots to win, and one that names them all cannot be beaten.
            for (int record = 0; record < Math.min(records.count(), MAX_TITLE_LINES + 1); record++) {
                List<String> names = split(records, record, delimiter) ? cells.allStripped() : List.of();
                long matches = names.stream()
                        .mapToInt(slots::find)
                        .filter(slot -> slot != ColumnSlots.UNKNOWN)
                        .distinct()
                        .count();
                if (matches > (best == null ? 0 : best.matches())) {
                    best = new Candidate(delimiter, records, record, names, matches);
                }
                if (best != null && best.matches() >= slots.columns()) {
                    return best;
                }
            }
        }
        if (best == null || isLikelyData(best)) {
            throw new UnusableFileException("no line names " + slots.describeColumns()
                    + "; add a header, or set \"header: false\" or \"delimiter\" in the source's format");
        }
        return best;
    }

    /** In a file with no header, a value may happen to be a column's name. The rows above it are no titles. */
    private boolean isLikelyData(Candidate line) {
        return line.matches() * 2 <= line.names().size()
                && line.record() > 0
                && split(line.records(), line.record() - 1, line.delimiter())
                && cells.count() == line.names().size()
                && cells.hasValue(cells.count() - 1);
    }

    private CsvLayout fromHeader(Candidate found, Consumer<String> notices) {
        RecordBatch records = found.records();
        int record = found.record();
        long line = records.line(record);
        FileHeader header = new FileHeader("the header", found.names(), slots);
        header.check("line " + line + ": ", notices);
        String below = record + 1 < records.count() ? text(records, record + 1) : "";
        String rule = ReportLines.isRule(below, found.delimiter(), found.names()) ? below : "";
        if (IntStream.range(0, record)
                .anyMatch(title -> split(records, title, found.delimiter())
                        && !text(records, title).equals(rule))) {
            notices.accept("skipping what is above the header on line " + line);
        }
        String text = text(records, record);
        long lines = text.chars().filter(c -> c == sample.lineEnd()).count() + (rule.isEmpty() ? 1 : 2);
        FilePosition start = new FilePosition(records.start(record + (rule.isEmpty() ? 1 : 2)), line + lines);
        RecordBatch rows = records(found.delimiter(), start);
        int declared = found.names().size();
        var width = new CsvLayout.Width(
                header.namedWidth(), declared, Math.max(declared, commonWidth(rows, found.delimiter())));
        CsvPunctuation punctuation = punctuation(found.delimiter()).with(padding(found, text, !rule.isEmpty()));
        return new CsvLayout(start, punctuation, header.cells(), width, text, rule);
    }

    private Padding padding(Candidate header, String text, boolean ruled) {
        char delimiter = (char) header.delimiter();
        if (ruled && (text.contains(" " + delimiter) || text.endsWith(" ") || text.startsWith(" "))) {
            return Padding.ALIGNED;
        }
        return text.contains(delimiter + " ") && isSpaced(header.records(), header.record(), header.delimiter())
                ? Padding.AFTER_DELIMITER
                : Padding.NONE;
    }

    private static String text(RecordBatch records, int record) {
        return Utf8.show(records.bytes(), records.start(record), records.end(record));
    }

    private CsvLayout withoutHeader() {
        int columns = slots.columns();
        byte best = delimiters[0];
        long mostFitting = 0;
        for (byte delimiter : delimiters) {
            RecordBatch records = records(delimiter, FilePosition.START);
            long fitting = IntStream.range(0, records.count())
                    .filter(record -> split(records, record, delimiter))
                    .filter(record ->
                            cells.count() == columns || (cells.count() == columns + 1 && !cells.hasValue(columns)))
                    .count();
            // One column fits any delimiter that the file lacks, which says nothing.
            if (fitting > mostFitting && (columns > 1 || mostFitting == 0)) {
                best = delimiter;
                mostFitting = fitting;
            }
        }
        RecordBatch rows = records(best, FilePosition.START);
        if (mostFitting == 0 && rows.count() > 0) {
            throw new UnusableFileException("no line has a field for each of " + slots.describeColumns()
                    + "; check them, and \"delimiter\" in the source's format");
        }
        List<Integer> order = IntStream.range(0, slots.count())
                .mapToObj(slot -> slot < columns ? slot : RecordLayout.ABSENT)
                .toList();
        var width = new CsvLayout.Width(columns, columns, Math.max(columns, commonWidth(rows, best)));
        return new CsvLayout(FilePosition.START, punctuation(best), order, width, "", "");
    }

    /** The fields that every row has at least. */
    private int commonWidth(RecordBatch rows, byte delimiter) {
        return IntStream.range(0, rows.count())
                .filter(record -> split(rows, record, delimiter))
                .map(record -> cells.count())
                .min()
                .orElse(0);
    }

    /**
     * Whether the header and the first row put a space after every delimiter, as people do who type a file. Later rows
     * have no say, so that the answer stays the same when the file grows.
     */
    private boolean isSpaced(RecordBatch records, int header, byte delimiter) {
        return IntStream.range(header, records.count())
                .filter(record -> split(records, record, delimiter))
                .limit(2)
                .allMatch(record -> IntStream.range(1, cells.count()).allMatch(this::isSpaced));
    }

    private boolean isSpaced(int cell) {
        return cells.form(cell) != RecordCells.Form.BARE
                || !cells.hasValue(cell)
                || cells.bytes(cell)[cells.start(cell)] == ' ';
    }

    private RecordBatch records(byte delimiter, FilePosition from) {
        return sample.records(punctuation(delimiter).scanner(), from);
    }

    private CsvPunctuation punctuation(byte delimiter) {
        return CsvPunctuation.of(sample.lineEnd(), delimiter, dialect);
    }

    /** Fills the cells, and says whether the record is well formed and not empty. */
    private boolean split(RecordBatch records, int record, byte delimiter) {
        try {
            return punctuation(delimiter)
                    .splitter()
                    .split(records.bytes(), records.start(record), records.end(record), cells);
        } catch (BadValueException e) {
            return false;
        }
    }
}
