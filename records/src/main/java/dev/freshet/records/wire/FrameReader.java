package dev.freshet.records.wire;

import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.bytes.LittleEndian;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a byte stream into frames. Unlike Netty's decoders it copies a block just once, into an array of its own, and
 * its limit follows the sender's credit, so nothing is allocated that was not granted.
 */
public final class FrameReader {
    private final ByteBuffer header = ByteBuffer.allocate(FrameCodec.HEADER_BYTES);
    private @Nullable ByteBuffer payload;

    /** The next frame, or null once all of the input is taken in. */
    public @Nullable Frame read(ByteBuffer input, int maxBlockBytes) {
        if (payload == null) {
            if (!fill(header, input)) {
                return null;
            }
            payload = ByteBuffer.allocate(checkedLength(maxBlockBytes));
        }
        if (!fill(payload, input)) {
            return null;
        }
        byte[] bytes = payload.array();
        payload = null;
        header.clear();
        return FrameCodec.read(header.get(0), bytes);
    }

    private int checkedLength(int maxBlockBytes) {
        int type = header.get(0);
        long length = Integer.toUnsignedLong(LittleEndian.getInt(header.array(), 1));
        if (type == 'D' && length > maxBlockBytes) {
            throw new DamagedBytesException("a block of " + length + " bytes came on a credit of " + maxBlockBytes);
        } else if (type != 'D' && (FrameCodec.TYPES.indexOf(type) < 0 || length > FrameCodec.MAX_CONTROL_BYTES)) {
            throw FrameCodec.foreign();
        }
        return (int) length;
    }

    private static boolean fill(ByteBuffer target, ByteBuffer input) {
        int count = Math.min(target.remaining(), input.remaining());
        target.put(input.slice(input.position(), count));
        input.position(input.position() + count);
        return !target.hasRemaining();
    }
}
