package dev.freshet.connectors.post;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.connectors.agent.Cursors;
import dev.freshet.records.bytes.Digest;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The idempotency keys that one feed has had, the latest first. They are its cursor, so a key is stored together with
 * its rows, or not at all.
 *
 * @param receipts each is a hash of a key, then a shorter one of its body
 */
record RecentKeys(List<String> receipts) {
    /** As many as fit a block's cursor. */
    static final int CAPACITY = 190;

    private static final int KEY_CHARS = 14;
    private static final int BODY_CHARS = 6;

    static RecentKeys parse(Optional<String> cursor, String source) {
        return new RecentKeys(cursor.map(text -> Cursors.parse(
                        text,
                        source,
                        word -> Optional.of(word).filter(receipt -> receipt.length() == KEY_CHARS + BODY_CHARS)))
                .orElse(List.of()));
    }

    static String receipt(String key, byte[] body) {
        return hash(key.getBytes(UTF_8), KEY_CHARS) + hash(body, BODY_CHARS);
    }

    /** The receipt that the same key was given before. */
    Optional<String> earlier(String receipt) {
        return receipts.stream()
                .filter(known -> known.regionMatches(0, receipt, 0, KEY_CHARS))
                .findAny();
    }

    RecentKeys with(String receipt) {
        return new RecentKeys(Stream.concat(Stream.of(receipt), receipts.stream())
                .limit(CAPACITY)
                .toList());
    }

    String format() {
        return Cursors.format(receipts);
    }

    private static String hash(byte[] bytes, int chars) {
        return Base64.getEncoder().encodeToString(Digest.sha256().digest(bytes)).substring(0, chars);
    }
}
