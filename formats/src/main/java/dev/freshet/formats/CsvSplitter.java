package dev.freshet.formats;

import static dev.freshet.formats.RecordScanner.QUOTE;

import dev.freshet.records.type.BadValueException;

/**
 * Splits a record into fields as RFC 4180 says. Beyond that, spaces may surround a quoted field, and a quote within an
 * unquoted one ({@code 5" disk}) is text.
 *
 * <p>FastCSV does not serve here: it decodes to characters and makes a String of each field, which costs more than
 * all the rest of a load, and its reader has no byte offsets to resume at or to share out between threads.
 */
final class CsvSplitter implements Splitter {
    /** Bounds the memory for a line of nothing but delimiters. It is as wide as a spreadsheet gets. */
    private static final int MAX_FIELDS = 16_384;

    private final byte delimiter;
    private final boolean spaced;

    /** Where the file is {@code spaced}, a space after a delimiter is a part of the delimiter. */
    CsvSplitter(byte delimiter, boolean spaced) {
        this.delimiter = delimiter;
        this.spaced = spaced;
    }

    @Override
    public boolean split(byte[] bytes, int from, int to, Cells cells) {
        cells.reset(bytes, 0);
        int at = from;
        for (int cell = 0; cell < MAX_FIELDS; cell++) {
            int first = skipSpaces(bytes, at, to);
            int end;
            if (first < to && bytes[first] == QUOTE) {
                end = addQuoted(bytes, first + 1, to, cells);
            } else {
                end = ByteSearch.indexOf(bytes, first, to, delimiter);
                cells.set(cell, spaced && cell > 0 && first > at ? at + 1 : at, end, Cells.Form.BARE);
            }
            if (end == to) {
                return !cells.areEmpty();
            }
            at = end + 1;
        }
        throw new BadValueException("the row has more than " + MAX_FIELDS + " fields");
    }

    /** Adds the field whose text starts at {@code from}, and returns where the delimiter after it is. */
    private int addQuoted(byte[] bytes, int from, int to, Cells cells) {
        int cell = cells.count();
        int buffered = cells.buffer().size();
        int piece = from;
        int quote = ByteSearch.indexOf(bytes, from, to, QUOTE);
        while (quote + 1 < to && bytes[quote + 1] == QUOTE) {
            cells.buffer().write(bytes, piece, quote + 1);
            piece = quote + 2;
            quote = ByteSearch.indexOf(bytes, piece, to, QUOTE);
        }
        if (quote == to) {
            throw new BadValueException("the quote that opens field " + (cell + 1) + " is not closed");
        }
        int end = skipSpaces(bytes, quote + 1, to);
        if (end < to && bytes[end] != delimiter) {
            throw new BadValueException("field " + (cell + 1) + " has a stray quote; within quotes, write it twice");
        }
        if (piece == from) {
            cells.set(cell, from, quote, Cells.Form.QUOTED);
        } else {
            cells.buffer().write(bytes, piece, quote);
            cells.setBuffered(cell, buffered, Cells.Form.QUOTED);
        }
        return end;
    }

    private int skipSpaces(byte[] bytes, int from, int to) {
        return delimiter == ' ' ? from : ByteSearch.skipSpaces(bytes, from, to);
    }
}
