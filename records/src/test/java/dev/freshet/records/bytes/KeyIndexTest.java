package dev.freshet.records.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class KeyIndexTest {
    @Property(seed = "1", tries = 500)
    void whatFollowsAKeyInItsArrayDoesNotCount(@ForAll long seed) {
        Random random = new Random(seed);
        byte[] padded = new byte[24];
        random.nextBytes(padded);
        int length = random.nextInt(18);
        byte[] exact = Arrays.copyOf(padded, length);
        KeyIndex keys = new KeyIndex();
        keys.add(padded, length + 1);

        assertThat(keys.add(padded, length)).isEqualTo(1);
        assertThat(keys.find(exact, length)).isEqualTo(1);
        assertThat(keys.key(1)).isEqualTo(exact);
    }

    @Property(seed = "1", tries = 2_000)
    void storedBytesEqualAKeyOnlyInEveryByteAndInLength(@ForAll long seed) {
        Random random = new Random(seed);
        byte[] stored = new byte[random.nextInt(1, 20)];
        stored[random.nextInt(stored.length)] = -1;
        int from = random.nextInt(stored.length);
        int to = random.nextInt(from, stored.length + 1);
        int length = to - from + random.nextInt(2);
        byte[] key = new byte[length + random.nextInt(9)];

        assertThat(KeyIndex.equals(stored, from, to, key, length))
                .isEqualTo(Arrays.equals(stored, from, to, key, 0, length));
    }
}
