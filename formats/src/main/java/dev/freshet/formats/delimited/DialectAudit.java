package dev.freshet.formats.delimited;

import static dev.freshet.formats.delimited.DialectClues.NONE;

import dev.freshet.formats.input.ByteSearch;
import dev.freshet.formats.input.RecordAudit;
import dev.freshet.formats.input.RecordBatch;
import dev.freshet.formats.input.SettingNeededException;
import dev.freshet.formats.input.UnusableFileException;
import dev.freshet.formats.values.ColumnSlots;
import dev.freshet.records.spec.Dialect;
import java.util.List;

/** Refuses delimited text whose rows depend on a setting that the user has left open and the sample has not settled. */
final class DialectAudit implements RecordAudit {
    private static final String WHERE = " in the source's format";

    private final CsvLayout layout;
    private final List<String> wordsShownNull;
    private final Dialect declared;
    private final Dialect settled;
    private final DialectClues clues;

    /** The sample has shown that {@code wordsShownNull} would be NULL without quotes, whether or not it has them. */
    DialectAudit(CsvLayout layout, ColumnSlots slots, Dialect declared, Dialect settled, List<String> wordsShownNull) {
        this.layout = layout;
        this.wordsShownNull = wordsShownNull;
        this.declared = declared;
        this.settled = settled;
        this.clues = new DialectClues(layout, slots);
    }

    @Override
    public void inspect(RecordBatch records) {
        if (records.isOversized()) {
            return;
        }
        String text = mayHaveWords(records) ? records.asLatin1() : "";
        if (declared.escapes() == null && !declared.nullWords().contains("\\N")) {
            clues.noteBackslashes(records, text);
            checkBackslashes();
        }
        if (settled.quote() == null) {
            clues.noteQuotes(records);
            checkQuotes();
        }
        for (String word : wordsShownNull.isEmpty() ? DialectClues.NULL_WORDS : wordsShownNull) {
            if (declared.nulls() == null && !settled.nullWords().contains(word)) {
                clues.noteWord(word, records, text);
                checkNullWord(word);
            }
        }
        if (layout.isDrawnTable()) {
            refuseContinuedValues(records);
        }
    }

    @Override
    public boolean passesAtGlance(RecordBatch lines, boolean nearEnd) {
        int size = lines.sizeInBytes();
        boolean mayQuote = layout.punctuation().quotes()
                && ByteSearch.indexOf(
                                lines.bytes(), 0, size, layout.punctuation().quote())
                        < size;
        return !layout.isReport()
                && wordsShownNull.isEmpty()
                && !mayQuote
                && !ByteSearch.hasBackslashOrNull(lines.bytes(), 0, size);
    }

    private boolean mayHaveWords(RecordBatch records) {
        return (declared.escapes() == null || declared.nulls() == null)
                && (!wordsShownNull.isEmpty()
                        || ByteSearch.hasBackslashOrNull(records.bytes(), 0, records.sizeInBytes()));
    }

    /**
     * A dump need have no {@code \N}: its table may have no NULL, and the mysql client writes the word. Dumps have tabs
     * or no header, and only the whole file can show that none of its backslashes is plainly text.
     */
    @Override
    public void finish(Rereading file) {
        boolean mayBeDump = !layout.isReport()
                && (layout.delimiter() == '\t' || layout.header().isEmpty());
        if (mayBeDump
                && settled.escapes() == null
                && clues.commonEscape != NONE
                && clues.loneBackslash == NONE
                && clues.windowsPath == NONE) {
            throw escapeNeeded(clues.commonEscape, "a backslash may escape, as in a database's dump, or be text");
        }
    }

    private void refuseContinuedValues(RecordBatch records) {
        for (int record = 0; record < records.count(); record++) {
            String line = layout.show(records.bytes(), records.start(record), records.end(record));
            if (ReportLines.isContinued(line, layout.rule())) {
                throw new UnusableFileException("line " + records.line(record)
                        + " has a value that goes on in the next line, as psql draws it; export it with psql --csv");
            }
        }
    }

    private void checkBackslashes() {
        DialectClues.Sightings nulls = clues.escapedNulls();
        boolean escaped = settled.escapes() != null;
        boolean hasNulls = escaped || nulls.inTypedColumn != NONE || nulls.inTextColumn != NONE;
        if (clues.loneBackslash != NONE && (escaped || nulls.inTextColumn != NONE)) {
            throw new SettingNeededException(
                    "it has \\N for NULL, as a dump does, but line " + clues.loneBackslash
                            + " has a backslash that escapes nothing; set escape: none and nulls: ['\\N'], or else"
                            + " escape: '\\'," + WHERE,
                    format -> format.with(format.dialect().withEscapes(false).withNullWord("\\N")));
        } else if (escaped) {
            return;
        }
        if (nulls.inTextColumn != NONE) {
            throw escapeNeeded(nulls.inTextColumn, "\\N may be NULL, as in a database's dump, or text");
        } else if (clues.mendedByEscapes != NONE) {
            throw escapeNeeded(clues.mendedByEscapes, "the row is well formed only if a backslash escapes");
        } else if (hasNulls && clues.escapeSequence != NONE && clues.loneBackslash == NONE) {
            throw escapeNeeded(clues.escapeSequence, "a backslash may escape, since other rows have \\N for NULL");
        }
    }

    private static SettingNeededException escapeNeeded(long line, String finding) {
        return new SettingNeededException(
                "line " + line + ": " + finding + "; set escape: '\\' or escape: none" + WHERE,
                format -> format.with(format.dialect().withEscapes(true)));
    }

    private void checkQuotes() {
        if (clues.mendedByNoQuotes == NONE) {
            return;
        }
        // Programs that part fields with anything but tabs nearly always quote them.
        boolean likelierText = layout.delimiter() == '\t';
        String asText = "set quote: none if it is text";
        String asQuote = "set quote: '\"' if it opens a quoted field";
        throw new SettingNeededException(
                "line " + clues.mendedByNoQuotes + ": a quote may be read in two ways;" + WHERE + ", "
                        + (likelierText ? asText + ", or " + asQuote : asQuote + ", or " + asText),
                format -> format.with(format.dialect().withQuote(likelierText ? Dialect.NO_QUOTE : '"')));
    }

    private void checkNullWord(String word) {
        DialectClues.Sightings seen = clues.sightings(word);
        if (seen.inTextColumn != NONE && (seen.inTypedColumn != NONE || wordsShownNull.contains(word))) {
            throw new SettingNeededException(
                    "line " + seen.inTextColumn + ": " + word + " may be text, or no value"
                            + (seen.inTypedColumn == NONE ? "" : " as on line " + seen.inTypedColumn)
                            + "; set nulls: [\"" + word + "\"] or nulls: []" + WHERE,
                    format -> format.with(format.dialect().withNullWord(word)));
        }
    }
}
