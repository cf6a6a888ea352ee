package dev.freshet.records.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.records.bytes.Digest;
import java.security.MessageDigest;
import java.util.UUID;

/** A token, a password, or a URL that may hold one. It does not print. */
public record Secret(String reveal) {
    /** A token that nobody can guess. */
    public static Secret random() {
        return new Secret(UUID.randomUUID().toString());
    }

    /** Compares in a time that tells nothing of the secret, its length included. */
    public boolean matches(String offered) {
        return MessageDigest.isEqual(hash(reveal), hash(offered));
    }

    @Override
    public String toString() {
        return "***";
    }

    private static byte[] hash(String text) {
        return Digest.sha256().digest(text.getBytes(UTF_8));
    }
}
