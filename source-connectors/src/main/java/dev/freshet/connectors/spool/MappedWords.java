package dev.freshet.connectors.spool;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;

/** Words of a file that other processes change too. */
final class MappedWords {
    private static final VarHandle WORD = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final ByteBuffer memory;

    MappedWords(FileChannel file, long offset, int count) throws IOException {
        this.memory = file.map(FileChannel.MapMode.READ_WRITE, offset, (long) count * Long.BYTES);
    }

    long get(int index) {
        return (long) WORD.getVolatile(memory, index * Long.BYTES);
    }

    void set(int index, long value) {
        WORD.setVolatile(memory, index * Long.BYTES, value);
    }

    boolean swap(int index, long from, long to) {
        return WORD.compareAndSet(memory, index * Long.BYTES, from, to);
    }
}
