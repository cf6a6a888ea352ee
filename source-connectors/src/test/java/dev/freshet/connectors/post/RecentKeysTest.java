package dev.freshet.connectors.post;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.connectors.agent.Damage;
import dev.freshet.records.block.Block;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecentKeysTest {
    @Test
    void aFullLaneFitsACursorAndForgetsItsOldestKey() {
        List<PostReceipt> receipts = IntStream.rangeClosed(0, RecentKeys.CAPACITY)
                .mapToObj(number -> PostReceipt.of("key " + number, new byte[0]))
                .toList();
        RecentKeys keys = RecentKeys.parse(Optional.empty(), "sales");
        for (PostReceipt receipt : receipts) {
            keys = RecentKeys.parse(
                    Optional.of(Block.requireCursor(keys.with(receipt).format())), "sales");
        }
        assertThat(keys.earlier(receipts.get(0))).isEmpty();
        assertThat(keys.earlier(PostReceipt.of("key 1", new byte[1]))).contains(receipts.get(1));
        assertThat(keys.nextToLeave()).contains(receipts.get(1));
        Damage.assertHarmless(keys.format(), cursor -> RecentKeys.parse(Optional.of(cursor), "sales"));
    }

    @Test
    void aStoredCursorStillNamesItsKeys() {
        // The Base64 of the SHA-256 of "till-7/0042", and of "id\n1\n".
        RecentKeys keys = RecentKeys.parse(Optional.of("1 okUXZyCTa8Fo6rfN5/tk"), "sales");
        PostReceipt repeated = PostReceipt.of("till-7/0042", "id\n1\n".getBytes(UTF_8));
        assertThat(keys.earlier(repeated)).contains(repeated);
    }
}
