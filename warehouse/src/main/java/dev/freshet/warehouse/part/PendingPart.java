package dev.freshet.warehouse.part;

import dev.freshet.warehouse.Part;

/**
 * A part that waits for its commit. It is kept as an object where memory allows, so that within one process nothing is
 * encoded. Either method may have to convert the part or read it from disk, and does so at each call.
 */
public interface PendingPart {
    String table();

    Part decoded();

    /** The part in the format of {@link PartCodec}, for a remote table service or a checkpoint. */
    byte[] encoded();

    /** The memory or disk that it takes. */
    long sizeInBytes();
}
