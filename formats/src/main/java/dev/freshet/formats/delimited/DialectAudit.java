package dev.freshet.formats.delimited;

import static dev.freshet.formats.delimited.DialectClues.NONE;

import dev.freshet.formats.input.Audit;
import dev.freshet.formats.input.Records;
import dev.freshet.formats.input.SettingNeededException;
import dev.freshet.formats.values.Slots;
import dev.freshet.records.spec.Dialect;

/** Refuses delimited text whose rows depend on a setting that the user has left open and the sample has not settled. */
public final class DialectAudit implements Audit {
    private static final String WHERE = " in the source's format";

    private final Dialect declared;
    private final Dialect settled;
    private final DialectClues clues;

    public DialectAudit(CsvLayout layout, Slots slots, Dialect declared, Dialect settled) {
        this.declared = declared;
        this.settled = settled;
        this.clues = new DialectClues(layout, slots);
    }

    @Override
    public void inspect(Records records) {
        if (records.isOversized()) {
            return;
        }
        String text = declared.escapes() == null || declared.nulls() == null ? records.asLatin1() : "";
        if (declared.escapes() == null && !declared.nullWords().contains("\\N")) {
            clues.noteBackslashes(records, text);
            checkBackslashes();
        }
        if (settled.quote() == null) {
            clues.noteQuotes(records);
            checkQuotes();
        }
        for (String word : DialectClues.NULL_WORDS) {
            if (declared.nulls() == null && !settled.nullWords().contains(word)) {
                clues.noteWord(word, records, text);
                checkNullWord(word);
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
        if (clues.mendedByNoQuotes != NONE) {
            throw new SettingNeededException(
                    "line " + clues.mendedByNoQuotes + ": a quote may open a quoted field, or be text; set quote: none"
                            + " or quote: '\"'" + WHERE,
                    format -> format.with(format.dialect().withQuote(Dialect.NO_QUOTE)));
        }
    }

    private void checkNullWord(String word) {
        DialectClues.Sightings seen = clues.sightings(word);
        if (seen.inTextColumn != NONE && seen.inTypedColumn != NONE) {
            throw new SettingNeededException(
                    "line " + seen.inTextColumn + ": " + word + " may be text, or no value as on line "
                            + seen.inTypedColumn + "; set nulls: [\"" + word + "\"] or nulls: []" + WHERE,
                    format -> format.with(format.dialect().withNullWord(word)));
        }
    }
}
