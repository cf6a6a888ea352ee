package dev.freshet.formats.infer;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.freshet.formats.delimited.CsvDetector;
import dev.freshet.formats.delimited.CsvPunctuation;
import dev.freshet.formats.delimited.ReportLines;
import dev.freshet.formats.input.FilePosition;
import dev.freshet.formats.input.FileSample;
import dev.freshet.formats.input.RecordBatch;
import dev.freshet.formats.input.UnusableFileException;
import dev.freshet.formats.values.NullWords;
import dev.freshet.formats.values.RecordCells;
import dev.freshet.formats.values.RecordSplitter;
import dev.freshet.records.spec.Dialect;
import dev.freshet.records.type.BadValueException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The delimiter and column names of delimited text that no source describes yet. Unlike {@link CsvDetector}, this has
 * only the look of the lines to go by.
 *
 * @param names one for each field; empty where the header leaves one unnamed
 * @param agreeingRows how many of the first rows have the commonest number of fields
 */
record InferredHeader(char delimiter, boolean header, List<String> names, long agreeingRows) {
    /** A comma comes last, as it also occurs within the numbers and names of files that have another delimiter. */
    private static final String DELIMITERS = "\t;|,";

    static final Pattern NUMBER_OR_TIME = Pattern.compile("[-+(]?[.,]?\\d[-+\\d.,:/ 'TZ)]*");
    private static final Pattern PERIOD = Pattern.compile("(19|20)\\d\\d([-/][01]\\d)?");

    static InferredHeader find(FileSample sample) {
        List<InferredHeader> found = DELIMITERS
                .chars()
                .mapToObj(delimiter -> under(
                        (char) delimiter,
                        rows(sample, CsvPunctuation.of(sample.lineEnd(), (byte) delimiter, Dialect.OPEN))))
                .flatMap(Optional::stream)
                .toList();
        return found.stream()
                .max(Comparator.comparing((InferredHeader headings) -> headings.names.size() > 1)
                        .thenComparing(InferredHeader::agreeingRows)
                        .thenComparing(InferredHeader::header)
                        .thenComparing(headings -> headings.names.size() == 1 && headings.delimiter == ','))
                .orElseThrow(() -> new UnusableFileException("no line looks like a header; add one above the rows"));
    }

    private static Optional<InferredHeader> under(char delimiter, List<List<String>> rows) {
        int width = commonest(rows, List::size);
        int extent = commonest(rows, InferredHeader::extent);
        // Rows that do not split speak against this delimiter, however many they are.
        long agreeing =
                rows.stream().filter(row -> width > 0 && row.size() == width).count();
        if (isOneColumn(rows, agreeing)) {
            return Optional.empty();
        }
        for (int at = 0; at < Math.min(rows.size(), CsvDetector.MAX_TITLE_LINES + 1); at++) {
            List<String> row = rows.get(at);
            if (isFull(row, extent) && (looksLikeNames(row) || headsNumbers(row, rows.subList(at + 1, rows.size())))) {
                return Optional.of(new InferredHeader(delimiter, true, row, agreeing));
            } else if (isFull(row, extent) && (at + 1 == rows.size() || !looksLikeNames(rows.get(at + 1)))) {
                break;
            }
        }
        // Only a header tells where a title ends.
        if (width == 0 || rows.isEmpty() || rows.get(0).size() != width) {
            return Optional.empty();
        }
        List<String> numbered =
                IntStream.rangeClosed(1, width).mapToObj(n -> "column_" + n).toList();
        return Optional.of(new InferredHeader(delimiter, false, numbered, agreeing));
    }

    /** Lines of one field are titles only above a table. A stray delimiter in a single column makes none. */
    private static boolean isOneColumn(List<List<String>> rows, long agreeing) {
        long below = rows.stream().dropWhile(row -> row.size() == 1).count();
        return below > 0 && below < rows.size() && (agreeing < 2 || agreeing * 2 < below);
    }

    /** A title fills only the first fields of its line. */
    private static boolean isFull(List<String> row, int usualExtent) {
        long filled = row.stream().filter(field -> !field.isEmpty()).count();
        return extent(row) >= Math.max(1, usualExtent) && filled * 2 >= extent(row);
    }

    /** Years and months can head columns too, beside at least one word. */
    private static boolean looksLikeNames(List<String> row) {
        List<String> numeric =
                row.stream().filter(NUMBER_OR_TIME.asMatchPredicate()).toList();
        return numeric.isEmpty()
                || (numeric.stream().allMatch(PERIOD.asMatchPredicate())
                        && numeric.size() > 1
                        && numeric.size() < extent(row));
    }

    /** A header may hold numbers too. It still shows by a word that stands above nothing but numbers or times. */
    private static boolean headsNumbers(List<String> row, List<List<String>> below) {
        Predicate<String> numeric = NUMBER_OR_TIME.asMatchPredicate();
        return !below.isEmpty()
                && IntStream.range(0, row.size())
                        .filter(field ->
                                row.get(field).matches("\\p{L}.*") && !NullWords.USUAL.contains(row.get(field)))
                        .anyMatch(field -> below.stream()
                                .allMatch(other -> field < other.size() && numeric.test(other.get(field))));
    }

    /** The fields up to the last one that holds anything. */
    private static int extent(List<String> row) {
        int extent = row.size();
        while (extent > 0 && row.get(extent - 1).isEmpty()) {
            extent--;
        }
        return extent;
    }

    /** Leading rows of one field are titles if wider ones follow, and have no say even where they outnumber those. */
    private static int commonest(List<List<String>> rows, ToIntFunction<List<String>> measure) {
        Map<Integer, Long> counts = rows.stream()
                .map(measure::applyAsInt)
                .dropWhile(fields -> fields == 1)
                .collect(groupingBy(fields -> fields, counting()));
        return counts.entrySet().stream()
                .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(1);
    }

    /** The rows that are not empty. One that does not split under this delimiter has no fields. */
    private static List<List<String>> rows(FileSample sample, CsvPunctuation punctuation) {
        RecordBatch records = sample.records(punctuation.scanner(), FilePosition.START);
        RecordSplitter splitter = punctuation.splitter();
        RecordCells cells = new RecordCells();
        List<List<String>> rows = new ArrayList<>();
        for (int record = 0; record < records.count(); record++) {
            try {
                if (splitter.split(records.bytes(), records.start(record), records.end(record), cells)) {
                    rows.add(cells.allStripped());
                }
            } catch (BadValueException e) {
                rows.add(List.of());
            }
        }
        rows.removeIf(ReportLines::isDecoration);
        return rows;
    }
}
