package dev.freshet.formats.input;

import dev.freshet.records.bytes.ByteWriter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/**
 * Text of another encoding as UTF-8. What cannot be decoded becomes a byte that UTF-8 never holds, so that its row is
 * refused; a {@code Reader} would fail the whole file, or put in a character that looks like data.
 */
final class TranscodingStream extends InputStream {
    private static final int BUFFER_BYTES = 16 << 10;
    private static final int NEVER_UTF_8 = 0xFF;

    private final InputStream source;
    private final CharsetDecoder decoder;
    private final ByteBuffer undecoded = ByteBuffer.allocate(BUFFER_BYTES).flip();
    private final CharBuffer decoded = CharBuffer.allocate(BUFFER_BYTES);
    private final ByteWriter ready = new ByteWriter();
    private int served;

    TranscodingStream(InputStream source, Charset encoding) {
        this.source = source;
        this.decoder = encoding.newDecoder();
    }

    @Override
    public int read() throws IOException {
        return makeReady() ? ready.array()[served++] & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int from, int length) throws IOException {
        if (!makeReady()) {
            return -1;
        }
        int count = Math.min(length, ready.size() - served);
        System.arraycopy(ready.array(), served, into, from, count);
        served += count;
        return count;
    }

    @Override
    public void close() throws IOException {
        source.close();
    }

    /** Half a character at the very end is left out, so that the text stays a prefix of what the file grows into. */
    private boolean makeReady() throws IOException {
        while (served == ready.size()) {
            CoderResult result = decoder.decode(undecoded, decoded.clear(), false);
            served = 0;
            ready.clear().write(decoded.flip().toString());
            if (result.isError()) {
                // A lone surrogate is reported together with the unit after it, which may be a line end.
                int length = decoder.charset().name().startsWith("UTF-16") ? Character.BYTES : result.length();
                undecoded.position(undecoded.position() + length);
                ready.writeByte(NEVER_UTF_8);
            } else if (ready.size() == 0 && !readMore()) {
                return false;
            }
        }
        return true;
    }

    private boolean readMore() throws IOException {
        undecoded.compact();
        int count = source.read(undecoded.array(), undecoded.position(), undecoded.remaining());
        undecoded.position(undecoded.position() + Math.max(0, count)).flip();
        return count >= 0;
    }
}
