package dev.freshet.services;

import dev.freshet.transport.http.HttpRefusal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** The body of one request, held within its own limit and within what all requests may hold together. */
final class RequestBody implements AutoCloseable {
    static final int MAX_BYTES = 16 << 20;

    private static final int BLOCK_BYTES = 64 << 10;
    private static final long MEMORY_WAIT_SECONDS = 2;

    private final Semaphore freeBytes;
    private int heldBytes;

    RequestBody(Semaphore freeBytes) {
        this.freeBytes = freeBytes;
    }

    /** Reads all of it first, so that a slow sender holds up nothing but its own thread. */
    InputStream read(InputStream in) throws IOException, HttpRefusal {
        List<InputStream> blocks = new ArrayList<>();
        for (byte[] block = in.readNBytes(BLOCK_BYTES); block.length > 0; block = in.readNBytes(BLOCK_BYTES)) {
            if (heldBytes + block.length > MAX_BYTES) {
                throw new HttpRefusal(413, "a request may have " + (MAX_BYTES >> 20) + " MiB; send several");
            }
            hold(block.length);
            blocks.add(new ByteArrayInputStream(block));
        }
        return new SequenceInputStream(Collections.enumeration(blocks));
    }

    @Override
    public void close() {
        freeBytes.release(heldBytes);
    }

    private void hold(int bytes) throws HttpRefusal {
        try {
            if (!freeBytes.tryAcquire(bytes, MEMORY_WAIT_SECONDS, TimeUnit.SECONDS)) {
                throw new HttpRefusal(503, "the table services are busy; try again");
            }
            heldBytes += bytes;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new HttpRefusal(503, "the table services are stopping");
        }
    }
}
