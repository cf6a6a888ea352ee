package dev.freshet.formats.delimited;

import dev.freshet.formats.input.ByteSearch;
import dev.freshet.formats.values.RecordCells;
import dev.freshet.formats.values.RecordSplitter;
import dev.freshet.records.bytes.ByteWriter;

/** Splits a record of a database's dump, in which a backslash protects the next byte and {@code \N} is NULL. */
final class EscapedSplitter implements RecordSplitter {
    /** The letters that stand for control characters, and those characters. */
    static final String LETTERS = "0btnvfrZ";

    private static final String CONTROLS = "\0\b\t\n\013\f\r\032";

    private final CsvPunctuation punctuation;
    private boolean anyValue;

    EscapedSplitter(CsvPunctuation punctuation) {
        this.punctuation = punctuation;
    }

    @Override
    public boolean split(byte[] bytes, int from, int to, RecordCells cells) {
        cells.reset(bytes, 0);
        if (to - from == 2 && bytes[from] == CsvPunctuation.BACKSLASH && bytes[from + 1] == '.') {
            // PostgreSQL ends its dumps with this line.
            return false;
        }
        anyValue = false;
        int end = addField(bytes, from, to, cells);
        while (end < to) {
            CsvSplitter.requireRoom(cells);
            end = addField(bytes, end + 1, to, cells);
        }
        return anyValue;
    }

    /** Adds the field at {@code from}, and returns where the delimiter after it is. */
    private int addField(byte[] bytes, int from, int to, RecordCells cells) {
        int cell = cells.count();
        if (punctuation.quotes() && from < to && bytes[from] == punctuation.quote()) {
            anyValue = true;
            return addQuoted(bytes, from + 1, to, cells);
        }
        int end = ByteSearch.indexOfEither(bytes, from, to, punctuation.delimiter(), CsvPunctuation.BACKSLASH);
        anyValue |= ByteSearch.skipSpaces(bytes, from, end) < end;
        if (end == to || bytes[end] == punctuation.delimiter()) {
            // With no quotes to write it in, a dump leaves the field of an empty string empty.
            cells.set(
                    cell,
                    from,
                    end,
                    end == from && !punctuation.quotes() ? RecordCells.Form.QUOTED : RecordCells.Form.BARE);
            return end;
        }
        anyValue = true;
        if (end == from && bytes[from + 1] == 'N' && (from + 2 == to || bytes[from + 2] == punctuation.delimiter())) {
            cells.set(cell, from, from, RecordCells.Form.BARE);
            return from + 2;
        }
        int buffered = cells.buffer().size();
        end = unescape(bytes, from, to, punctuation.delimiter(), cells.buffer());
        cells.setBuffered(cell, buffered, RecordCells.Form.BARE);
        return end;
    }

    private int addQuoted(byte[] bytes, int from, int to, RecordCells cells) {
        int cell = cells.count();
        int buffered = cells.buffer().size();
        int quote = unescape(bytes, from, to, punctuation.quote(), cells.buffer());
        while (quote + 1 < to && bytes[quote + 1] == punctuation.quote()) {
            cells.buffer().writeByte(punctuation.quote());
            quote = unescape(bytes, quote + 2, to, punctuation.quote(), cells.buffer());
        }
        cells.setBuffered(cell, buffered, RecordCells.Form.QUOTED);
        return CsvSplitter.endOfQuoted(bytes, quote, to, punctuation.delimiter(), cell);
    }

    /** Copies the text up to the first {@code stop} that is not escaped, and returns where that is. */
    private static int unescape(byte[] bytes, int from, int to, byte stop, ByteWriter out) {
        int piece = from;
        while (true) {
            int at = ByteSearch.indexOfEither(bytes, piece, to, stop, CsvPunctuation.BACKSLASH);
            out.write(bytes, piece, at);
            if (at == to || bytes[at] == stop) {
                return at;
            }
            // The byte may lie just past the record's end, if it is an escaped line end.
            int letter = LETTERS.indexOf(bytes[at + 1]);
            out.writeByte(letter < 0 ? bytes[at + 1] : CONTROLS.charAt(letter));
            piece = Math.min(to, at + 2);
        }
    }
}
