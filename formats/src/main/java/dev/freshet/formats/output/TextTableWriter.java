package dev.freshet.formats.output;

import dev.freshet.records.Messages;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.pack.TextFormatter;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Rows as aligned columns. The widths come from the first rows, so that a result of any size takes little memory. A
 * value that is wider than its column pushes the rest of its line along, and is never cut.
 */
final class TextTableWriter implements ResultWriter {
    private static final int MEASURED_ROWS = 1_000;
    private static final int MEASURED_CHARACTERS = 1 << 20;
    private static final int WIDEST_COLUMN = 60;
    private static final String GAP = "  ";

    private final Schema schema;
    private final OutputBuffer out;
    private final int[] widths;
    private final List<List<String>> heldBack = new ArrayList<>();
    private long heldCharacters;
    private boolean measuring = true;

    TextTableWriter(Schema schema, OutputStream stream) {
        this.schema = schema;
        this.out = new OutputBuffer(stream);
        this.widths = new int[schema.size()];
    }

    @Override
    public void write(RowPack rows) throws IOException {
        for (int row = 0; row < rows.size(); row++) {
            List<String> cells = new ArrayList<>();
            for (Column column : rows.columns()) {
                cells.add(column.isNull(row) ? "NULL" : Messages.printable(TextFormatter.format(column, row)));
            }
            if (measuring) {
                holdBack(cells);
            } else {
                writeLine(cells);
            }
        }
    }

    @Override
    public void finish() throws IOException {
        if (measuring) {
            release();
        }
        out.flush();
    }

    private void holdBack(List<String> cells) throws IOException {
        heldBack.add(cells);
        heldCharacters += cells.stream().mapToLong(String::length).sum();
        if (heldBack.size() == MEASURED_ROWS || heldCharacters >= MEASURED_CHARACTERS) {
            release();
        }
    }

    private void release() throws IOException {
        List<String> names = schema.names().stream().map(Messages::printable).toList();
        measure(names);
        heldBack.forEach(this::measure);
        writeLine(names);
        writeLine(Arrays.stream(widths).mapToObj("-"::repeat).toList());
        for (List<String> cells : heldBack) {
            writeLine(cells);
        }
        heldBack.clear();
        measuring = false;
    }

    private void measure(List<String> cells) {
        Arrays.setAll(widths, i -> Math.max(widths[i], Math.min(WIDEST_COLUMN, width(cells.get(i)))));
    }

    private void writeLine(List<String> cells) throws IOException {
        ByteWriter line = out.buffer();
        for (int i = 0; i < widths.length; i++) {
            String padding = " ".repeat(Math.max(0, widths[i] - width(cells.get(i))));
            boolean toTheRight = schema.field(i).type().isNumber();
            line.write(i == 0 ? "" : GAP).write(toTheRight ? padding : "").write(cells.get(i));
            line.write(toTheRight || i == widths.length - 1 ? "" : padding);
        }
        line.writeByte('\n');
        out.drainIfFull();
    }

    private static int width(String text) {
        return text.codePoints().map(TextTableWriter::width).sum();
    }

    /** The cells of a terminal that a character takes: none for an accent, two in East Asian scripts and emoji. */
    private static int width(int c) {
        int category = Character.getType(c);
        if (category == Character.NON_SPACING_MARK
                || category == Character.ENCLOSING_MARK
                || category == Character.FORMAT) {
            return 0;
        }
        boolean wide = (c >= 0x1100 && c <= 0x115F)
                || (c >= 0x2E80 && c <= 0xA4CF)
                || (c >= 0xAC00 && c <= 0xD7A3)
                || (c >= 0xF900 && c <= 0xFAFF)
                || (c >= 0xFF01 && c <= 0xFF60)
                || (c >= 0x1F300 && c <= 0x1FAFF)
                || (c >= 0x20000 && c <= 0x3FFFD);
        return wide ? 2 : 1;
    }
}
