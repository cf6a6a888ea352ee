package dev.freshet.connectors.post;

import dev.freshet.connectors.agent.CursorFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The last idempotency keys that one lane has had, the latest first. They are its cursor, so a key is stored together
 * with its rows, or not at all.
 */
record RecentKeys(List<PostReceipt> receipts) {
    /** As many as fit a block's cursor. */
    static final int CAPACITY = 190;

    static RecentKeys parse(Optional<String> cursor, String source) {
        return new RecentKeys(cursor.map(text -> CursorFormat.parse(text, source, PostReceipt::parse))
                .orElse(List.of()));
    }

    /** The receipt that the same key was given before. */
    Optional<PostReceipt> earlier(PostReceipt receipt) {
        return receipts.stream().filter(receipt::hasKeyOf).findAny();
    }

    /** The receipt that one more would push out. */
    Optional<PostReceipt> nextToLeave() {
        return receipts.stream().skip(CAPACITY - 1).findFirst();
    }

    RecentKeys with(PostReceipt receipt) {
        return new RecentKeys(Stream.concat(Stream.of(receipt), receipts.stream())
                .limit(CAPACITY)
                .toList());
    }

    String format() {
        return CursorFormat.format(receipts.stream().map(PostReceipt::format).toList());
    }
}
