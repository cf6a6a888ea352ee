package dev.freshet.records.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Hashes for names and fingerprints that must come out the same in every release. */
public final class Digest {
    private Digest() {}

    public static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JDK has SHA-256", e);
        }
    }

    /** A copy to finish, so that the original can take more bytes. */
    public static MessageDigest copyOf(MessageDigest sha256) {
        try {
            return (MessageDigest) sha256.clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError("the JDK's SHA-256 can be cloned", e);
        }
    }

    /** The first 64 bits of the text's SHA-256. */
    public static long fingerprint(String text) {
        return LittleEndian.getLong(sha256().digest(text.getBytes(UTF_8)), 0);
    }

    /** The first 128 bits of the text's SHA-256, as 32 hexadecimal digits. */
    public static String hex(String text) {
        return HexFormat.of().formatHex(sha256().digest(text.getBytes(UTF_8)), 0, 16);
    }

    /** SplitMix64's finalizer. It is one to one, so chains of hashes that have parted do not meet again. */
    public static long mix(long value) {
        long mixed = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
        return mixed ^ (mixed >>> 31);
    }
}
