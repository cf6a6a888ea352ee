package dev.freshet.formats.output;

import dev.freshet.records.bytes.ByteWriter;
import java.io.IOException;
import java.io.OutputStream;

/** A buffer before a stream that the formatters of values can write into. */
final class OutputBuffer {
    private static final int DRAIN_BYTES = 64 << 10;

    private final OutputStream stream;
    private final ByteWriter buffer = new ByteWriter();

    OutputBuffer(OutputStream stream) {
        this.stream = stream;
    }

    ByteWriter buffer() {
        return buffer;
    }

    void drainIfFull() throws IOException {
        if (buffer.size() >= DRAIN_BYTES) {
            flush();
        }
    }

    void flush() throws IOException {
        stream.write(buffer.array(), 0, buffer.size());
        buffer.clear();
        stream.flush();
    }
}
