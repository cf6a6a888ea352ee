package dev.freshet.regulator.internal;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A temporary file for the fragments of a transaction that memory cannot hold. None is staged before the last. */
final class Overflow {
    private @Nullable FileChannel file;

    /** Stores the block, and returns the means to read it back until {@link #clear}. */
    Supplier<byte[]> add(byte[] block) {
        try {
            if (file == null) {
                file = FileChannel.open(
                        Files.createTempFile("freshet-transaction", ".tmp"),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
            }
            FileChannel holder = file;
            long offset = holder.position();
            int length = block.length;
            ByteBuffer bytes = ByteBuffer.wrap(block);
            while (bytes.hasRemaining()) {
                holder.write(bytes);
            }
            return () -> read(holder, offset, length);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    void clear() {
        try (FileChannel done = file) {
            file = null;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static byte[] read(FileChannel file, long offset, int length) {
        byte[] block = new byte[length];
        ByteBuffer bytes = ByteBuffer.wrap(block);
        try {
            while (bytes.hasRemaining()) {
                if (file.read(bytes, offset + bytes.position()) < 0) {
                    throw new EOFException();
                }
            }
            return block;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static FreshetException failure(IOException cause) {
        return new FreshetException(
                Fault.ENVIRONMENT,
                "cannot keep a large transaction in " + System.getProperty("java.io.tmpdir") + ": "
                        + Messages.reason(cause) + "; make room there",
                cause);
    }
}
