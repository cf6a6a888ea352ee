package dev.freshet.connectors.post;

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
        List<String> receipts = IntStream.rangeClosed(0, RecentKeys.CAPACITY)
                .mapToObj(number -> RecentKeys.receipt("key " + number, new byte[0]))
                .toList();
        RecentKeys keys = RecentKeys.parse(Optional.empty(), "sales");
        for (String receipt : receipts) {
            keys = RecentKeys.parse(
                    Optional.of(Block.requireCursor(keys.with(receipt).format())), "sales");
        }
        assertThat(keys.earlier(receipts.get(0))).isEmpty();
        assertThat(keys.earlier(RecentKeys.receipt("key 1", new byte[1]))).contains(receipts.get(1));
        Damage.assertHarmless(keys.format(), cursor -> RecentKeys.parse(Optional.of(cursor), "sales"));
    }
}
