package dev.freshet.services.soap;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.bytes.LittleEndian;
import dev.freshet.records.pack.PackCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Schema;
import dev.freshet.warehouse.ResultSink;
import dev.freshet.warehouse.part.SpillBuffer;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;

/**
 * A query's result as a stream, which neither end holds whole.
 *
 * <pre>
 * result = frame(version, schema), frame({@link PackCodec pack})..., frame()
 * frame  = length (4 bytes), that many bytes
 * </pre>
 */
public final class ResultCodec {
    private static final int VERSION = 1;
    /** Keeps a careless query from filling the disk that the log is on. */
    public static final long MAX_RESULT_BYTES = 4L << 30;

    private ResultCodec() {}

    public static void write(Consumer<ResultSink> query, SpillBuffer spool, long maxBytes) {
        Frames frames = new Frames(spool, maxBytes);
        query.accept(frames);
        frames.add(content -> {});
    }

    public static void read(InputStream in, ResultSink sink) throws IOException {
        ByteReader header = readFrame(in);
        header.readVersion(VERSION, "a query's result");
        Schema schema = Schema.read(header);
        sink.columns(schema);
        for (ByteReader frame = readFrame(in); frame.remaining() > 0; frame = readFrame(in)) {
            RowPack rows = PackCodec.read(schema, frame);
            frame.expectEnd();
            sink.rows(rows);
        }
    }

    private static ByteReader readFrame(InputStream in) throws IOException {
        int length = readExactly(in, Integer.BYTES).readInt();
        if (length < 0) {
            throw new DamagedBytesException("a query's result is damaged: a frame has a negative length");
        }
        return readExactly(in, length);
    }

    /** Memory is taken as the bytes arrive, so a damaged length costs none. */
    private static ByteReader readExactly(InputStream in, int length) throws IOException {
        byte[] bytes = in.readNBytes(length);
        if (bytes.length < length) {
            throw new EOFException("the result ends early");
        }
        return new ByteReader(bytes);
    }

    private static final class Frames implements ResultSink {
        private final SpillBuffer spool;
        private final ByteWriter out = new ByteWriter();
        private final long maxBytes;
        private long totalBytes;

        Frames(SpillBuffer spool, long maxBytes) {
            this.maxBytes = maxBytes;
            this.spool = spool;
        }

        @Override
        public void columns(Schema schema) {
            add(content -> schema.write(content.writeByte(VERSION)));
        }

        @Override
        public void rows(RowPack rows) {
            int step = Limits.maxPackRows(rows.schema().size());
            for (int from = 0; from < rows.size(); from += step) {
                RowPack slice = rows.slice(from, Math.min(rows.size(), from + step));
                add(content -> PackCodec.write(slice, content));
            }
        }

        void add(Consumer<ByteWriter> content) {
            content.accept(out.clear().writeInt(0));
            LittleEndian.putInt(out.array(), 0, out.size() - Integer.BYTES);
            totalBytes += out.size();
            if (totalBytes > maxBytes) {
                throw new FreshetException(
                        Fault.USAGE, "the result is over the limit of " + (maxBytes >> 30) + " GiB; ask for less");
            }
            spool.add(out.toByteArray());
        }
    }
}
