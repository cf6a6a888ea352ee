package dev.freshet.adsa.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.state.HeapStateStore;
import dev.freshet.engine.state.State;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DiskStateStoreTest {
    private static final byte[] ALPHABET = {0, 1, 127, -128, -1};

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(longs = {1, 2_000, 30_000, 1 << 20})
    void behavesAsAPlainOrderedMapWhateverItsCache(long cacheBytes) {
        Random random = new Random(cacheBytes);
        HeapStateStore model = new HeapStateStore();
        try (DiskStateStore store = new DiskStateStore(folder.resolve("store"), cacheBytes)) {
            for (int step = 0; step < 20_000; step++) {
                String name = "state " + random.nextInt(3);
                State actual = store.open(name);
                State expected = model.open(name);
                byte[] key = bytes(random, 4);
                int action = random.nextInt(20);
                if (action < 8) {
                    byte[] value = bytes(random, 20);
                    actual.put(key, value);
                    expected.put(key, value);
                } else if (action < 11) {
                    actual.remove(key);
                    expected.remove(key);
                } else if (action < 19) {
                    assertThat(actual.get(key)).isEqualTo(expected.get(key));
                } else {
                    byte[] prefix = bytes(random, 3);
                    byte[] after = random.nextBoolean() ? key : null;
                    int limit = random.nextInt(6);
                    assertThat(text(actual.scan(prefix, after, limit)))
                            .isEqualTo(text(expected.scan(prefix, after, limit)));
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 4_000, 1 << 20})
    void scansSeeExactlyTheKeysThatAreLeftOrPutBackAmongLongRunsOfDeletes(long cacheBytes) {
        Random random = new Random(cacheBytes);
        State expected = new HeapStateStore().open("runs");
        try (DiskStateStore store = new DiskStateStore(folder.resolve("store"), cacheBytes)) {
            CachedState actual = (CachedState) store.open("runs");
            for (int step = 0; step < 400; step++) {
                int first = random.nextInt(1_000);
                boolean puts = random.nextBoolean();
                for (int key = first + random.nextInt(random.nextBoolean() ? 3 : 200); key >= first; key--) {
                    for (State state : List.of(actual, expected)) {
                        if (puts) {
                            state.put(number(key), number(step));
                        } else {
                            state.remove(number(key));
                        }
                    }
                }
                actual.evict();
                for (int scan = 0; scan < 5; scan++) {
                    byte[] prefix = Arrays.copyOf(number(random.nextInt(1_000)), 2 + random.nextInt(2));
                    byte[] after = random.nextBoolean() ? number(random.nextInt(1_000)) : null;
                    int limit = random.nextBoolean() ? 1 : 50;
                    assertThat(text(actual.scan(prefix, after, limit)))
                            .isEqualTo(text(expected.scan(prefix, after, limit)));
                }
            }
        }
    }

    @Test
    void aLargeStateThatWritesBackAsItGoesKeepsEachKeysLastValue() {
        Random random = new Random(1);
        Map<Integer, byte[]> expected = new HashMap<>();
        try (DiskStateStore store = new DiskStateStore(folder.resolve("store"), 3 << 20)) {
            State state = store.open("large");
            for (int step = 0; step < 200_000; step++) {
                int key = random.nextInt(80_000);
                byte[] value = bytes(random, 20);
                state.put(number(key), value);
                expected.put(key, value);
            }
            expected.forEach((key, value) -> assertThat(state.get(number(key))).isEqualTo(value));
        }
    }

    @Test
    void aLargeStateLeavesLittleForAnEvictionToWrite() {
        try (RocksStore disk = new RocksStore(folder.resolve("store"))) {
            State state = new CachedState("large", disk, new CacheBudget(8 << 20, List.of()));
            for (int key = 0; key < 100_000; key++) {
                state.put(number(key), new byte[10]);
            }
            State onDisk = new CachedState("large", disk, new CacheBudget(8 << 20, List.of()));
            assertThat(onDisk.scan(new byte[0], null, 100_000).size()).isBetween(95_000, 100_000);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aScannedStateKeepsALargeCacheOnlyIfKeysAreReadFromIt(boolean reads) {
        try (RocksStore disk = new RocksStore(folder.resolve("store"))) {
            CachedState state = new CachedState("scanned", disk, new CacheBudget(1 << 20, List.of()));
            for (int key = 0; key < 5_000; key++) {
                state.put(number(key), new byte[200]);
                if (reads) {
                    assertThat(state.get(number(key))).hasSize(200);
                }
                assertThat(state.scan(number(key / 2), null, 9)).hasSize(1);
            }
            assertThat(state.sizeInBytes() > 5_000 * 100).isEqualTo(reads);
        }
    }

    @Test
    void aStateThatNobodyReadsMakesRoomForALargerOneThatIsRead() {
        try (DiskStateStore store = new DiskStateStore(folder.resolve("store"), 1 << 20)) {
            CachedState unread = (CachedState) store.open("unread");
            CachedState read = (CachedState) store.open("read");
            for (int key = 0; key < 1_500; key++) {
                unread.put(number(key), new byte[200]);
            }
            for (int key = 0; key < 3_500; key++) {
                assertThat(read.get(number(key))).isNull();
                read.put(number(key), new byte[200]);
            }
            assertThat(unread.sizeInBytes()).isZero();
            assertThat(read.sizeInBytes()).isGreaterThan(3_500 * 200);
            assertThat(unread.get(number(7))).hasSize(200);
        }
    }

    @Test
    void aScanAfterALongRunOfChangesSeesThemAll() {
        try (DiskStateStore store = new DiskStateStore(folder.resolve("store"), 1 << 20)) {
            State state = store.open("seldom scanned");
            assertThat(state.scan(new byte[0], null, 999)).isEmpty();
            for (int change = 0; change < 70_000; change++) {
                state.put(number(change % 100), number(change));
            }
            assertThat(state.scan(new byte[0], null, 999))
                    .extracting(entry -> ByteBuffer.wrap(entry.value()).getInt())
                    .isEqualTo(IntStream.range(69_900, 70_000).boxed().toList());
        }
    }

    @Test
    void aSmallStateIsScannedWithoutOpeningTheStore() {
        try (DiskStateStore store = new DiskStateStore(folder.resolve("store"), 1 << 20)) {
            State state = store.open("small");
            for (int key = 0; key < 100; key++) {
                assertThat(state.scan(new byte[0], null, 999)).hasSize(key);
                state.put(number(key), new byte[1]);
            }
            assertThat(folder.resolve("store")).doesNotExist();
        }
    }

    @Test
    void threadsThatEvictEachOthersStatesLoseNothing() {
        try (DiskStateStore store = new DiskStateStore(folder.resolve("store"), 5_000)) {
            IntStream.range(0, 4).parallel().forEach(owner -> {
                State state = store.open("state " + owner);
                for (int i = 0; i < 10_000; i++) {
                    byte[] key = {(byte) (i % 200)};
                    byte[] count = state.get(key);
                    state.put(key, new byte[] {(byte) (count == null ? 1 : count[0] + 1)});
                }
                assertThat(state.scan(new byte[0], null, 999)).hasSize(200).allMatch(entry -> entry.value()[0] == 50);
            });
        }
    }

    private static byte[] number(int key) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(key).array();
    }

    private static byte[] bytes(Random random, int lengthBound) {
        byte[] bytes = new byte[random.nextInt(lengthBound)];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = ALPHABET[random.nextInt(ALPHABET.length)];
        }
        return bytes;
    }

    private static List<String> text(List<State.Entry> entries) {
        return entries.stream()
                .map(entry -> HexFormat.of().formatHex(entry.key()) + "="
                        + HexFormat.of().formatHex(entry.value()))
                .toList();
    }
}
