package dev.freshet.formats.output;

import dev.freshet.records.pack.JsonFormatter;
import dev.freshet.records.pack.RowPack;
import java.io.IOException;
import java.io.OutputStream;

/** Rows as a JSON array. */
final class JsonWriter implements ResultWriter {
    private final OutputBuffer out;
    private boolean empty = true;

    JsonWriter(OutputStream stream) {
        out = new OutputBuffer(stream);
    }

    @Override
    public void write(RowPack rows) throws IOException {
        for (int row = 0; row < rows.size(); row++) {
            JsonFormatter.write(rows, row, out.buffer().write(empty ? "[\n" : ",\n"));
            empty = false;
            out.drainIfFull();
        }
    }

    @Override
    public void finish() throws IOException {
        out.buffer().write(empty ? "[]\n" : "\n]\n");
        out.flush();
    }
}
