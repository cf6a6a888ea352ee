package dev.freshet.formats.delimited;

import dev.freshet.formats.delimited.CsvPunctuation.Padding;
import dev.freshet.formats.input.ByteSearch;
import dev.freshet.formats.values.RecordCells;
import dev.freshet.formats.values.RecordSplitter;
import dev.freshet.records.type.BadValueException;

/**
 * Splits a record into fields as RFC 4180 says. Beyond that, spaces may surround a quoted field, and a quote within an
 * unquoted one ({@code 5" disk}) is text.
 *
 * <p>FastCSV does not serve here: it decodes to characters and makes a String of each field, which costs more than
 * all the rest of a load, and its reader has no byte offsets to resume at or to share out between threads.
 */
final class CsvSplitter implements RecordSplitter {
    /** Bounds the memory for a line of nothing but delimiters. It is as wide as a spreadsheet gets. */
    private static final int MAX_FIELDS = 16_384;

    private final byte delimiter;
    private final boolean quotes;
    private final byte quote;
    private final Padding padding;

    CsvSplitter(CsvPunctuation punctuation) {
        this.delimiter = punctuation.delimiter();
        this.quotes = punctuation.quotes();
        this.quote = punctuation.quote();
        this.padding = punctuation.padding();
    }

    @Override
    public boolean split(byte[] bytes, int from, int to, RecordCells cells) {
        cells.reset(bytes, 0);
        int at = from;
        while (true) {
            int first = skipSpaces(bytes, at, to, delimiter);
            int end;
            if (quotes && first < to && bytes[first] == quote) {
                end = addQuoted(bytes, first + 1, to, cells);
            } else {
                end = ByteSearch.indexOf(bytes, first, to, delimiter);
                addBare(bytes, at, first, end, cells);
            }
            if (end == to) {
                return !cells.areEmpty();
            }
            requireRoom(cells);
            at = end + 1;
        }
    }

    static void requireRoom(RecordCells cells) {
        if (cells.count() == MAX_FIELDS) {
            throw new BadValueException("the row has more than " + MAX_FIELDS + " fields");
        }
    }

    /** Where the delimiter after a quoted field is, given where the quote that should close it is. */
    static int endOfQuoted(byte[] bytes, int closing, int to, byte delimiter, int cell) {
        if (closing == to) {
            throw new BadValueException("the quote that opens field " + (cell + 1) + " is not closed");
        }
        int end = skipSpaces(bytes, closing + 1, to, delimiter);
        if (end < to && bytes[end] != delimiter) {
            throw new BadValueException("field " + (cell + 1) + " has a stray quote; within quotes, write it twice");
        }
        return end;
    }

    /** Adds a field without its padding. Its first byte that is no space is at {@code visible}. */
    private void addBare(byte[] bytes, int from, int visible, int to, RecordCells cells) {
        int cell = cells.count();
        int start = padding == Padding.ALIGNED
                ? visible
                : padding == Padding.AFTER_DELIMITER && cell > 0 && visible > from ? from + 1 : from;
        int end = to;
        while (padding == Padding.ALIGNED && end > start && bytes[end - 1] == ' ') {
            end--;
        }
        cells.set(cell, start, end, RecordCells.Form.BARE);
    }

    /** Adds the field whose text starts at {@code from}, and returns where the delimiter after it is. */
    private int addQuoted(byte[] bytes, int from, int to, RecordCells cells) {
        int cell = cells.count();
        int buffered = cells.buffer().size();
        int piece = from;
        int closing = ByteSearch.indexOf(bytes, from, to, quote);
        while (closing + 1 < to && bytes[closing + 1] == quote) {
            cells.buffer().write(bytes, piece, closing + 1);
            piece = closing + 2;
            closing = ByteSearch.indexOf(bytes, piece, to, quote);
        }
        int end = endOfQuoted(bytes, closing, to, delimiter, cell);
        if (piece == from) {
            cells.set(cell, from, closing, RecordCells.Form.QUOTED);
        } else {
            cells.buffer().write(bytes, piece, closing);
            cells.setBuffered(cell, buffered, RecordCells.Form.QUOTED);
        }
        return end;
    }

    private static int skipSpaces(byte[] bytes, int from, int to, byte delimiter) {
        return delimiter == ' ' ? from : ByteSearch.skipSpaces(bytes, from, to);
    }
}
