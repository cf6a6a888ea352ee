package dev.freshet.engine.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.FreshetException;
import dev.freshet.records.bytes.ByteWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExternalSorterTest {
    private record Item(ByteWriter key, int number) {
        @Override
        public String toString() {
            return Arrays.toString(key.toByteArray()) + number;
        }
    }

    @TempDir
    Path folder;

    @ParameterizedTest(name = "with {0} bytes")
    @ValueSource(ints = {1, 300, 5_000, 200_000, 1 << 24})
    void itSortsAsAStableSortInMemoryDoes(int bufferBytes) {
        for (int seed = 0; seed < 6; seed++) {
            Random random = new Random(seed);
            List<Item> items = new ArrayList<>();
            try (Scratch scratch = new Scratch(folder, bufferBytes)) {
                ExternalSorter sorter = new ExternalSorter(scratch);
                for (int number = 0; number < seed * seed * 23; number++) {
                    byte[] key = key(random);
                    items.add(new Item(new ByteWriter().write(key), number));
                    // Some records are longer than a block.
                    byte[] padding = new byte[random.nextInt(50) == 0 ? 70_000 : 0];
                    sorter.add(new ByteWriter().write(key).writeInt(number).write(padding), key.length);
                }
                items.sort((one, other) -> Arrays.compareUnsigned(
                        one.key().toByteArray(), other.key().toByteArray()));
                assertThat(read(sorter.read()))
                        .as("seed %d", seed)
                        .isEqualTo(items.stream().map(Item::toString).toList());
            }
            assertThat(folder).isEmptyDirectory();
        }
    }

    @Test
    void aFolderThatCannotBeWrittenIsNamed() throws IOException {
        Path noFolder = Files.createFile(folder.resolve("file"));
        try (Scratch scratch = new Scratch(noFolder, 1)) {
            assertThatThrownBy(() -> new ExternalSorter(scratch).add(new ByteWriter().writeInt(1), 1))
                    .isInstanceOf(FreshetException.class)
                    .hasMessageContaining("cannot spill to " + noFolder);
        }
    }

    /** Keys that often are equal, begin one another, or differ only after their eighth byte. */
    private static byte[] key(Random random) {
        byte[] key = new byte[random.nextInt(11)];
        for (int i = 0; i < key.length; i++) {
            key[i] = (byte) (random.nextInt(4) == 0 ? random.nextInt(3) * 0x7F : 0);
        }
        return key;
    }

    private static List<String> read(RecordCursor records) {
        List<String> items = new ArrayList<>();
        while (records.next()) {
            items.add(new Item(
                            records.copyKeyTo(new ByteWriter()), records.value().readInt())
                    .toString());
        }
        return items;
    }
}
