package dev.freshet.connectors.post;

import dev.freshet.connectors.agent.Cursors;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The last idempotency keys that one lane has had, the latest first. They are its cursor, so a key is stored together
 * with its rows, or not at all.
 */
record RecentKeys(List<Receipt> receipts) {
    /** As many as fit a block's cursor. */
    static final int CAPACITY = 190;

    static RecentKeys parse(Optional<String> cursor, String source) {
        return new RecentKeys(
                cursor.map(text -> Cursors.parse(text, source, Receipt::parse)).orElse(List.of()));
    }

    /** The receipt that the same key was given before. */
    Optional<Receipt> earlier(Receipt receipt) {
        return receipts.stream().filter(receipt::hasKeyOf).findAny();
    }

    /** The receipt that one more would push out. */
    Optional<Receipt> nextToLeave() {
        return receipts.stream().skip(CAPACITY - 1).findFirst();
    }

    RecentKeys with(Receipt receipt) {
        return new RecentKeys(Stream.concat(Stream.of(receipt), receipts.stream())
                .limit(CAPACITY)
                .toList());
    }

    String format() {
        return Cursors.format(receipts.stream().map(Receipt::format).toList());
    }
}
