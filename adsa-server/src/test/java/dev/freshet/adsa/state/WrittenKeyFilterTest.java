package dev.freshet.adsa.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class WrittenKeyFilterTest {
    private static final int KEYS = 100_000;

    @Test
    void forgetsNoKeyEvenIfThreadsShareItsWords() {
        WrittenKeyFilter written = new WrittenKeyFilter(KEYS / 2);
        LongStream.range(0, KEYS).parallel().forEach(id -> written.addAll(List.of(key(id))));

        assertThat(LongStream.range(0, KEYS).filter(id -> !written.mayHave(key(id), Long.BYTES)))
                .isEmpty();
    }

    @Test
    void knowsMostNewKeysToBeNewAtOneByteForEachKey() {
        WrittenKeyFilter written = new WrittenKeyFilter(KEYS);
        LongStream.range(0, KEYS).forEach(id -> written.addAll(List.of(key(id))));

        assertThat(LongStream.range(KEYS, 2 * KEYS)
                        .filter(id -> written.mayHave(key(id), Long.BYTES))
                        .count())
                .isLessThan(KEYS / 20);
    }

    private static byte[] key(long id) {
        return ByteBuffer.allocate(Long.BYTES).putLong(id).array();
    }
}
