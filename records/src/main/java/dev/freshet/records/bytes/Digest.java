package dev.freshet.records.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** SHA-256, for names and fingerprints that must come out the same in every release. */
public final class Digest {
    private Digest() {}

    public static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JDK has SHA-256", e);
        }
    }

    /** The first 64 bits of the text's hash. */
    public static long fingerprint(String text) {
        return LittleEndian.getLong(sha256().digest(text.getBytes(UTF_8)), 0);
    }

    /** The first 128 bits of the text's hash, as 32 hexadecimal digits. */
    public static String hex(String text) {
        return HexFormat.of().formatHex(sha256().digest(text.getBytes(UTF_8)), 0, 16);
    }
}
