package dev.freshet.formats.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.formats.values.NullWords;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.pack.TextFormatter;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** Rows as CSV, written from the columns' own bytes; a CSV library would want a String of each value. */
final class CsvWriter implements ResultWriter {
    /** Without quotes, a reader could take these for no value. */
    private static final NullWords LIKE_NULL = new NullWords(NullWords.USUAL);

    private static final String FORMULA_STARTS = "=+-@\t\r\n";

    private final OutputBuffer out;
    private final boolean defuseFormulas;
    private final ByteWriter header = new ByteWriter();

    CsvWriter(Schema schema, OutputStream stream, boolean defuseFormulas) {
        this.out = new OutputBuffer(stream);
        this.defuseFormulas = defuseFormulas;
        for (int i = 0; i < schema.size(); i++) {
            byte[] name = schema.field(i).name().getBytes(UTF_8);
            writeText(name, 0, name.length, false, i == 0 ? header : header.writeByte(','));
        }
        out.buffer().write(header.array(), 0, header.size()).writeByte('\n');
    }

    @Override
    public void write(RowPack rows) throws IOException {
        ByteWriter line = out.buffer();
        for (int row = 0; row < rows.size(); row++) {
            int start = line.size();
            writeRow(rows, row, false, line);
            if (Arrays.equals(line.array(), start, line.size(), header.array(), 0, header.size())) {
                // As it stands, it would be skipped as a repeated header.
                line.truncate(start);
                writeRow(rows, row, true, line);
            }
            line.writeByte('\n');
            out.drainIfFull();
        }
    }

    @Override
    public void finish() throws IOException {
        out.flush();
    }

    private void writeRow(RowPack rows, int row, boolean quoteText, ByteWriter line) {
        for (int i = 0; i < rows.schema().size(); i++) {
            Column column = rows.column(i);
            if (i > 0) {
                line.writeByte(',');
            }
            if (column.isNull(row)) {
                continue;
            }
            if (column.type().isTextOrJson()
                    || (column.type().isVariableWidth() && column.start(row) == column.end(row))) {
                writeText(column.bytes(), column.start(row), column.end(row), quoteText, line);
            } else if (column.type().isVariableWidth()) {
                byte[] base64 = TextFormatter.format(column, row).getBytes(UTF_8);
                writeText(base64, 0, base64.length, quoteText, line);
            } else {
                TextFormatter.write(column, row, line);
            }
        }
    }

    private void writeText(byte[] text, int from, int to, boolean alwaysQuote, ByteWriter line) {
        boolean defuse = defuseFormulas && startsFormula(text, from, to);
        if (!alwaysQuote && !defuse && !needsQuotes(text, from, to)) {
            line.write(text, from, to);
            return;
        }
        line.write(defuse ? "\"'" : "\"");
        for (int at = from; at < to; at++) {
            if (text[at] == '"') {
                line.writeByte('"');
            }
            line.writeByte(text[at]);
        }
        line.writeByte('"');
    }

    private static boolean startsFormula(byte[] text, int from, int to) {
        int at = from;
        while (at < to && text[at] == ' ') {
            at++;
        }
        return at < to && FORMULA_STARTS.indexOf(text[at]) >= 0;
    }

    /** Semicolons and tabs count too, since a spreadsheet may split at them. */
    private static boolean needsQuotes(byte[] text, int from, int to) {
        boolean needed = from == to || text[from] == ' ' || text[to - 1] == ' ' || LIKE_NULL.contains(text, from, to);
        for (int at = from; at < to && !needed; at++) {
            byte b = text[at];
            needed = b == ',' || b == '"' || b == ';' || (b >= 0 && b < ' ');
        }
        return needed;
    }
}
