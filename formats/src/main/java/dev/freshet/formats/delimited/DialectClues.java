package dev.freshet.formats.delimited;

import dev.freshet.formats.input.RecordBatch;
import dev.freshet.formats.input.RecordScanner;
import dev.freshet.formats.values.ColumnSlots;
import dev.freshet.formats.values.NullWords;
import dev.freshet.formats.values.RecordCells;
import dev.freshet.formats.values.RecordSplitter;
import dev.freshet.records.type.BadValueException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What the rows of delimited text say about backslashes, quotes and the word NULL. Each clue is the line of its first. */
final class DialectClues {
    static final long NONE = 0;
    static final List<String> NULL_WORDS = List.of("NULL", "null");

    /** R's word for no value. Only a file that quotes all its text can tell it from Namibia's code. */
    static final String NOT_AVAILABLE = "NA";

    /** Matches from the first backslash of a path as Windows writes it. A dump would have doubled that backslash. */
    private static final Pattern WINDOWS_PATH =
            Pattern.compile("(?<=\\b[A-Za-z]:)\\\\[^\\\\]|(?<![\\w:\\\\])\\\\\\\\\\w+\\\\\\w");

    private static final String ESCAPED_NULL = "\\N";

    /** A word that may stand for NULL. In a column of numbers or times it can be nothing else. */
    static final class Sightings {
        long inTypedColumn;
        long inTextColumn;
    }

    private final CsvLayout layout;
    private final ColumnSlots slots;
    private final RecordCells cells = new RecordCells();
    private final Map<String, Sightings> words = new HashMap<>();

    /** A backslash that a dump would have written, other than in {@code \N}. */
    long escapeSequence;
    /** A backslash that doubles another or spells a tab or a line end, as those of dumps mostly do. */
    long commonEscape;

    /** A path whose backslashes are as Windows writes them. */
    long windowsPath;

    /** A backslash that no dump would have written. */
    long loneBackslash;
    /** A malformed row that is well formed if backslashes escape. */
    long mendedByEscapes;
    /** A row that its quotes break or join to others, though its lines are rows without them. */
    long mendedByNoQuotes;

    DialectClues(CsvLayout layout, ColumnSlots slots) {
        this.layout = layout;
        this.slots = slots;
    }

    Sightings sightings(String word) {
        return words.computeIfAbsent(word, unseen -> new Sightings());
    }

    Sightings escapedNulls() {
        return sightings(ESCAPED_NULL);
    }

    /** The text has a character for each byte, since the JDK searches strings far faster than a loop can. */
    void noteBackslashes(RecordBatch records, String text) {
        if (text.indexOf('\\') < 0) {
            return;
        }
        noteWord(ESCAPED_NULL, records, text);
        Matcher path = WINDOWS_PATH.matcher(text).useTransparentBounds(true);
        for (int at = text.indexOf('\\'); at >= 0; at = text.indexOf('\\', at + 2)) {
            byte next = records.bytes()[at + 1];
            if (windowsPath == NONE && path.region(at, text.length()).lookingAt()) {
                windowsPath = first(windowsPath, records, at);
            } else if ("\\tnr".indexOf(next) >= 0) {
                commonEscape = first(commonEscape, records, at);
            }
            if (EscapedSplitter.LETTERS.indexOf(next) >= 0 || "\\\"'\r\n".indexOf(next) >= 0 || isDelimiter(next)) {
                escapeSequence = first(escapeSequence, records, at);
            } else if (!standsAlone(records.bytes(), at, text.length()) || (next != 'N' && next != '.')) {
                loneBackslash = first(loneBackslash, records, at);
            }
        }
        if (!layout.punctuation().escapes() && mendedByEscapes == NONE) {
            compareWithEscapes(records);
        }
    }

    void noteWord(String word, RecordBatch records, String text) {
        Sightings seen = sightings(word);
        RecordSplitter splitter = layout.splitter();
        int at = text.indexOf(word);
        while (at >= 0 && (seen.inTextColumn == NONE || seen.inTypedColumn == NONE)) {
            if (at > 0 && (Character.isLetter(text.charAt(at - 1)) || text.charAt(at - 1) == '"')) {
                at = text.indexOf(word, at + 1);
                continue;
            }
            int record = records.recordAt(at);
            boolean isRow = layout.isRow(splitter, records, record, cells);
            for (int slot = 0; isRow && slot < slots.columns(); slot++) {
                int cell = layout.cellOf(slot);
                if (cells.has(cell) && cells.form(cell) == RecordCells.Form.BARE && cells.is(cell, word)) {
                    if (slots.type(slot).isVariableWidth()) {
                        seen.inTextColumn = first(seen.inTextColumn, records, at);
                    } else {
                        seen.inTypedColumn = first(seen.inTypedColumn, records, at);
                    }
                }
            }
            at = text.indexOf(word, records.start(record + 1));
        }
    }

    /** Programs that part fields with commas also quote them, so there only a quote that joins whole rows is in doubt. */
    void noteQuotes(RecordBatch records) {
        boolean tabs = layout.delimiter() == '\t';
        boolean hasTypedColumn = IntStream.range(0, slots.columns()).anyMatch(this::needsDigits);
        RecordSplitter splitter = layout.splitter();
        for (int record = records.nextWithQuote(0);
                record >= 0 && mendedByNoQuotes == NONE && (tabs || hasTypedColumn);
                record = records.nextWithQuote(record + 1)) {
            boolean joinsLines = records.spansLines(record)
                    && unquotedLines(records, record, record + 1).count() > 1;
            boolean suspect = joinsLines || (tabs && !layout.isRow(splitter, records, record, cells));
            if (suspect && areRowsWithoutQuotes(records, record, record + 1)) {
                mendedByNoQuotes = records.line(record);
            }
        }
    }

    /** Whether each line of these records is a plausible row where quotes are text. */
    boolean areRowsWithoutQuotes(RecordBatch records, int from, int to) {
        CsvLayout unquoted = layout.with(layout.punctuation().withoutQuotes());
        RecordBatch lines = unquotedLines(records, from, to);
        RecordSplitter splitter = unquoted.splitter();
        RecordScanner scanner = unquoted.scanner();
        return IntStream.range(0, lines.count())
                .allMatch(line -> scanner.isEmpty(lines.bytes(), lines.start(line), lines.end(line))
                        || (unquoted.isRow(splitter, lines, line, cells) && hasDigitsWhereNeeded()));
    }

    private RecordBatch unquotedLines(RecordBatch records, int from, int to) {
        return records.rescan(layout.punctuation().withoutQuotes().scanner(), from, to);
    }

    private boolean hasDigitsWhereNeeded() {
        return IntStream.range(0, slots.columns())
                .filter(slot -> needsDigits(slot) && cells.hasValue(layout.cellOf(slot)))
                .mapToObj(slot -> cells.stripped(layout.cellOf(slot)))
                .allMatch(text -> NullWords.USUAL.contains(text) || text.matches("[^\"]*\\d[^\"]*"));
    }

    private boolean needsDigits(int slot) {
        return slots.type(slot).isNumber() || slots.type(slot).isTemporal();
    }

    private void compareWithEscapes(RecordBatch records) {
        List<Long> malformed = malformedLines(layout, records);
        if (!malformed.isEmpty()) {
            CsvLayout escaped = layout.with(layout.punctuation().withEscapes());
            List<Long> still = malformedLines(escaped, records.rescan(escaped.scanner(), 0, records.count()));
            if (still.size() < malformed.size()) {
                malformed.removeAll(Set.copyOf(still));
                mendedByEscapes = malformed.get(0);
            }
        }
    }

    private List<Long> malformedLines(CsvLayout under, RecordBatch records) {
        List<Long> lines = new ArrayList<>();
        RecordSplitter splitter = under.splitter();
        for (int record = 0; record < records.count(); record++) {
            try {
                if (splitter.split(records.bytes(), records.start(record), records.end(record), cells)) {
                    under.checkWidth(cells, false);
                }
            } catch (BadValueException e) {
                lines.add(records.line(record));
            }
        }
        return lines;
    }

    /** Whether the two bytes at an index are a whole field. */
    private boolean standsAlone(byte[] bytes, int at, int length) {
        return (at == 0 || endsField(bytes[at - 1])) && (at + 2 >= length || endsField(bytes[at + 2]));
    }

    private boolean endsField(byte code) {
        return isDelimiter(code) || code == '\n' || code == '\r';
    }

    private boolean isDelimiter(byte code) {
        return code == layout.delimiter();
    }

    private static long first(long known, RecordBatch records, int index) {
        return known != NONE ? known : records.line(records.recordAt(index));
    }
}
