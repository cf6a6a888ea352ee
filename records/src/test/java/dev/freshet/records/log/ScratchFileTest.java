package dev.freshet.records.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.FreshetException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScratchFileTest {
    @Test
    void aDamagedFragmentIsNeverHandedOn(@TempDir Path folder) throws IOException {
        List<String> fragments = List.of("one", "two", "three");
        try (LocalDisk disk = LocalDisk.lock(folder)) {
            for (int seed = 0; seed < 100; seed++) {
                try (ScratchFile spill = ScratchFile.besideLog(disk, 1)) {
                    fragments.forEach(fragment -> spill.append(fragment.getBytes(UTF_8)));
                    spill.forEach(fragment -> {});
                    damage(folder.resolve("transaction-1.tmp"), new Random(seed));

                    assertThatThrownBy(
                                    () -> spill.forEach(fragment -> assertThat(new String(fragment, UTF_8))
                                            .isIn(fragments)),
                                    "seed %d",
                                    seed)
                            .isInstanceOf(FreshetException.class)
                            .hasMessageContaining("a scratch file is damaged");
                }
            }
        }
    }

    @Test
    void chunksComeBackInAnyOrderAndNoFileIsLeft(@TempDir Path parent) {
        Path folder = parent.resolve("scratch");
        try (ScratchFile file = ScratchFile.in(folder, DiskBudget.WORK)) {
            long first = file.append("one".getBytes(UTF_8));
            long empty = file.append(new byte[0]);
            long last = file.append("a two b".getBytes(UTF_8), 2, 5);

            assertThat(file.read(last)).asString(UTF_8).isEqualTo("two");
            assertThat(file.read(empty)).isEmpty();
            assertThat(ScratchFile.offsetAfter(first, file.read(first))).isEqualTo(empty);
        }
        assertThat(folder).isEmptyDirectory();
    }

    private static void damage(Path file, Random random) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        int at = random.nextInt(bytes.length);
        bytes[at] ^= (byte) (1 + random.nextInt(255));
        Files.write(file, random.nextInt(10) == 0 ? Arrays.copyOf(bytes, at) : bytes);
    }
}
