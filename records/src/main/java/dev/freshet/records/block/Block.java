package dev.freshet.records.block;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.type.Utf8;
import java.util.List;

/**
 * What a sender ships and the log keeps: whole transactions, or one fragment of a large one.
 *
 * @param changes at most one for each source
 */
public record Block(Header header, List<Changes> changes) {
    /** Encoded. It leaves room for the largest row beside a block's worth of others. */
    public static final int MAX_BYTES = 16 << 20;

    public static final int MAX_SOURCES = 1_000;
    public static final int MAX_SENDER_BYTES = 4 << 10;
    public static final int MAX_CURSOR_BYTES = 4 << 10;

    /** A block's place in its sender's history. */
    public record Header(String sender, Bookmark bookmark, boolean endsTransaction) {}

    public Block {
        changes = List.copyOf(changes);
    }

    /** The name, if a block can carry it. */
    public static String requireSender(String sender) {
        if (sender.isEmpty()) {
            throw new FreshetException(Fault.USAGE, "a sender needs a name");
        }
        return requireText(sender, MAX_SENDER_BYTES, "the sender's name");
    }

    /** The cursor, if a block can carry it. */
    public static String requireCursor(String cursor) {
        return requireText(cursor, MAX_CURSOR_BYTES, "the cursor");
    }

    public static String readSender(ByteReader in) {
        return readText(in, MAX_SENDER_BYTES, "a sender's name");
    }

    /** Strict, so that the text is written back as the same bytes. */
    static String readText(ByteReader in, int maxBytes, String what) {
        int start = in.skip(in.readCount(maxBytes, "bytes of " + what));
        if (!Utf8.isValid(in.array(), start, in.position())) {
            throw new DamagedBytesException(what + " is not valid UTF-8");
        }
        return new String(in.array(), start, in.position() - start, UTF_8);
    }

    private static String requireText(String text, int maxBytes, String what) {
        byte[] bytes = text.getBytes(UTF_8);
        if (bytes.length > maxBytes || !new String(bytes, UTF_8).equals(text)) {
            throw new FreshetException(
                    Fault.USAGE, what + " " + Messages.quote(text) + " must be text of at most " + maxBytes + " bytes");
        }
        return text;
    }
}
