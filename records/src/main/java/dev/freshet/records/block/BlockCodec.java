package dev.freshet.records.block;

import static dev.freshet.records.bytes.Digest.mix;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.LittleEndian;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * A block as bytes: the same in the spool, on the wire and in the log.
 *
 * <pre>
 * 0  version (1)    version 1 has no flags in its changes but the one for a snapshot
 * 1  hash (8)       mix(mix(the previous block's hash ^ run) ^ CRC-32C of all from byte 9 on)
 * 9  run (8)        random for each start of the sender, so that two copies of a spool part at their first new block
 * 17 sequence (8), ends a transaction (1), sender (text), cursor (text), changes (see {@link ChangesCodec})
 * </pre>
 */
public final class BlockCodec {
    private static final int VERSION = 2;
    private static final int HASH_AT = 1;
    private static final int RUN_AT = 9;

    private BlockCodec() {}

    /** The block that follows {@code previous}, around changes that {@link ChangesCodec} wrote. */
    public static byte[] seal(
            String sender, long run, Bookmark previous, String cursor, boolean endsTransaction, byte[] changes) {
        byte[] header = headerFor(sender, run, previous, cursor, endsTransaction, ByteBuffer.wrap(changes));
        return new ByteWriter(header.length + changes.length)
                .write(header)
                .write(changes)
                .array();
    }

    /** What goes before the changes to make that block, for a writer that need not join the two. */
    public static byte[] headerFor(
            String sender, long run, Bookmark previous, String cursor, boolean endsTransaction, ByteBuffer changes) {
        byte[] header = new ByteWriter()
                .writeByte(VERSION)
                .writeLong(0)
                .writeLong(run)
                .writeLong(previous.sequence() + 1)
                .writeBoolean(endsTransaction)
                .writeString(sender)
                .writeString(cursor)
                .toByteArray();
        int length = header.length + changes.remaining();
        if (length > Block.MAX_BYTES) {
            throw new FreshetException(
                    Fault.USAGE,
                    "a block of " + length + " bytes is over the limit of " + Block.MAX_BYTES
                            + "; send less at a time");
        }
        LittleEndian.putLong(header, HASH_AT, hash(previous, header, changes));
        return header;
    }

    /** Whether a block with a readable header is intact, and the next in the history that ends at {@code previous}. */
    public static boolean follows(Bookmark previous, byte[] block) {
        Bookmark own = readHeader(new ByteReader(block)).bookmark();
        return own.sequence() == previous.sequence() + 1 && own.hash() == hash(previous, block, ByteBuffer.allocate(0));
    }

    public static Block.Header readHeader(ByteReader in) {
        in.readVersion(VERSION, "a block");
        long hash = in.readLong();
        in.skip(Long.BYTES);
        long sequence = in.readLong();
        boolean endsTransaction = in.readBoolean();
        String sender = Block.readSender(in);
        String cursor = Block.readText(in, Block.MAX_CURSOR_BYTES, "a cursor");
        return new Block.Header(sender, new Bookmark(sequence, hash, cursor), endsTransaction);
    }

    /** Reads a block that fills the rest of the input. */
    public static Block read(ByteReader in, ChangesCodec changes) {
        Block block = new Block(readHeader(in), changes.read(in));
        in.expectEnd();
        return block;
    }

    private static long hash(Bookmark previous, byte[] start, ByteBuffer rest) {
        CRC32C checksum = new CRC32C();
        checksum.update(start, RUN_AT, start.length - RUN_AT);
        checksum.update(rest.duplicate());
        return mix(mix(previous.hash() ^ LittleEndian.getLong(start, RUN_AT)) ^ checksum.getValue());
    }
}
