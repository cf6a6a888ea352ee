package dev.freshet.connectors.post;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.records.bytes.Digest;
import java.util.Base64;
import java.util.Optional;

/** What is remembered of a post: hashes, in Base64, of its idempotency key and of its body. */
record PostReceipt(String keyHash, String bodyHash) {
    private static final int KEY_CHARS = 14;
    private static final int BODY_CHARS = 6;
    static final int CHARS = KEY_CHARS + BODY_CHARS;

    static PostReceipt of(String key, byte[] body) {
        return new PostReceipt(hash(key.getBytes(UTF_8), KEY_CHARS), hash(body, BODY_CHARS));
    }

    /** Nothing if the text is no receipt. */
    static Optional<PostReceipt> parse(String text) {
        return text.length() == CHARS
                ? Optional.of(new PostReceipt(text.substring(0, KEY_CHARS), text.substring(KEY_CHARS)))
                : Optional.empty();
    }

    boolean hasKeyOf(PostReceipt other) {
        return keyHash.equals(other.keyHash);
    }

    String format() {
        return keyHash + bodyHash;
    }

    private static String hash(byte[] bytes, int chars) {
        return Base64.getEncoder().encodeToString(Digest.sha256().digest(bytes)).substring(0, chars);
    }
}
