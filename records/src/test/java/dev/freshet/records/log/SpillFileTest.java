package dev.freshet.records.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.FreshetException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpillFileTest {
    @Test
    void aDamagedFragmentIsNeverHandedOn(@TempDir Path folder) throws IOException {
        List<String> fragments = List.of("one", "two", "three");
        try (LocalDisk disk = LocalDisk.lock(folder)) {
            for (int seed = 0; seed < 100; seed++) {
                try (SpillFile spill = new SpillFile(disk, 1)) {
                    fragments.forEach(fragment -> spill.add(fragment.getBytes(UTF_8)));
                    spill.forEach(fragment -> {});
                    damage(folder.resolve("transaction-1.tmp"), new Random(seed));

                    assertThatThrownBy(
                                    () -> spill.forEach(fragment -> assertThat(new String(fragment, UTF_8))
                                            .isIn(fragments)),
                                    "seed %d",
                                    seed)
                            .isInstanceOf(FreshetException.class)
                            .hasMessageContaining("does not hold what was just written");
                }
            }
        }
    }

    private static void damage(Path file, Random random) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[random.nextInt(bytes.length)] ^= (byte) (1 + random.nextInt(255));
        Files.write(file, bytes);
    }
}
