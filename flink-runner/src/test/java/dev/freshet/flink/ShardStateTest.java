package dev.freshet.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.state.HeapStateStore;
import dev.freshet.engine.state.State;
import dev.freshet.engine.state.StateStore;
import dev.freshet.flink.state.PageCache;
import dev.freshet.flink.state.ShardState;
import dev.freshet.records.FreshetException;
import dev.freshet.records.bytes.ByteWriter;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShardStateTest {
    private final MapShelf directory = new MapShelf();
    private final MapShelf pages = new MapShelf();

    @ParameterizedTest
    @ValueSource(longs = {0, 30_000, Long.MAX_VALUE})
    void behavesAsAnOrderedMapAcrossRestarts(long cacheBytes) {
        Random random = new Random(cacheBytes);
        StateStore model = new HeapStateStore();
        for (int life = 0; life < 6; life++) {
            PageCache cache = new PageCache(cacheBytes);
            StateStore paged = new ShardState(directory, pages, cache);
            for (int step = 0; step < 3_000; step++) {
                String name = "state " + random.nextInt(2);
                byte[] key = bytes(random, random.nextInt(6));
                assertThat(paged.open(name).get(key)).isEqualTo(model.open(name).get(key));
                if (random.nextInt(6) < (life % 3 == 2 ? 1 : 4)) {
                    byte[] value = bytes(random, random.nextInt(random.nextInt(50) == 0 ? 9_000 : 60));
                    Stream.of(paged, model).forEach(store -> store.open(name).put(key, value));
                } else {
                    Stream.of(paged, model).forEach(store -> store.open(name).remove(key));
                }
                byte[] prefix = bytes(random, random.nextInt(4));
                byte[] after = random.nextBoolean() ? key : null;
                int limit = random.nextInt(12);
                assertThat(listed(paged.open(name).scan(prefix, after, limit)))
                        .isEqualTo(listed(model.open(name).scan(prefix, after, limit)));
            }
            cache.writeBack();
        }
        assertThat(pages.entries()).hasSizeGreaterThan(10);
    }

    @Test
    void keysThatAreGoneLeaveNoPages() {
        PageCache cache = new PageCache(10_000);
        State state = new ShardState(directory, pages, cache).open("state");
        IntStream.range(0, 5_000)
                .forEach(key -> state.put(new ByteWriter().writeOrderedLong(key).toByteArray(), new byte[8]));

        state.clear();
        cache.writeBack();

        assertThat(pages.entries()).hasSize(1);
        assertThat(directory.entries()).hasSize(1);
    }

    @Test
    void aDamagedPageIsRefusedOrRead() {
        Random random = new Random(2);
        PageCache cache = new PageCache(0);
        State state = new ShardState(directory, pages, cache).open("state");
        IntStream.range(0, 20).forEach(key -> state.put(bytes(random, 4), bytes(random, 3)));
        cache.writeBack();
        byte[] sound = pages.get(1);
        int refused = 0;
        for (int round = 0; round < 2_000; round++) {
            byte[] page = sound.clone();
            page[random.nextInt(page.length)] ^= (byte) (1 + random.nextInt(255));
            pages.put(1, page);
            try {
                new ShardState(directory, pages, new PageCache(0)).open("state").scan(new byte[0], null, 100);
            } catch (FreshetException e) {
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }

    private static byte[] bytes(Random random, int length) {
        byte[] bytes = new byte[length];
        IntStream.range(0, length).forEach(at -> bytes[at] = (byte) (random.nextInt(4) * 85));
        return bytes;
    }

    private static List<ByteBuffer> listed(List<State.Entry> entries) {
        return entries.stream()
                .flatMap(entry -> Stream.of(entry.key(), entry.value()))
                .map(ByteBuffer::wrap)
                .toList();
    }
}
