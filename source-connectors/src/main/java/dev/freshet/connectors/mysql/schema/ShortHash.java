package dev.freshet.connectors.mysql.schema;

import dev.freshet.records.bytes.Digest;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HexFormat;

/** Hashes that stand for names and definitions in a cursor, which has little room. */
public final class ShortHash {
    private ShortHash() {}

    /** At most ten characters of the form {@code [\w-]}. */
    static String of(String text, int chars) {
        byte[] bytes = ByteBuffer.allocate(Long.BYTES)
                .putLong(Digest.fingerprint(text))
                .array();
        return Base64.getUrlEncoder().encodeToString(bytes).substring(0, chars);
    }

    /** Eight hexadecimal digits. */
    public static String hex(String text) {
        return HexFormat.of().toHexDigits((int) Digest.fingerprint(text));
    }
}
