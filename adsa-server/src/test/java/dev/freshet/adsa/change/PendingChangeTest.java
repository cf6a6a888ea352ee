package dev.freshet.adsa.change;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import dev.freshet.records.FreshetException;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.warehouse.Remodeling;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PendingChangeTest {
    @Test
    void aDamagedOrNewerRecordIsNeitherCarriedOutNorDropped(@TempDir Path folder) throws IOException {
        PendingChange change = new PendingChange(folder);
        Path file = change.begin().resolve("change");
        change.ready(
                "id",
                true,
                new Remodeling.Settlement(
                        "log", 7, Map.of("facts", "default"), List.of("old"), List.of("facts"), List.of("checked")));
        byte[] sound = Files.readAllBytes(file);

        Random random = new Random(4);
        for (int trial = 0; trial < 200; trial++) {
            byte[] damaged = sound.clone();
            int at = random.nextInt(damaged.length);
            damaged[at] ^= (byte) (1 + random.nextInt(255));
            Files.write(file, random.nextBoolean() ? damaged : Arrays.copyOf(sound, at));
            assertRefused(change, "is damaged");
        }
        DurableFiles.writeChecked(file, new ByteWriter().writeByte(99));
        assertRefused(change, "upgrade Freshet");
    }

    private static void assertRefused(PendingChange change, String finding) {
        assertThatThrownBy(() -> change.finish(() -> fail("the warehouse was reached")))
                .isInstanceOf(FreshetException.class)
                .hasMessageContaining(finding);
        assertThat(change.isReady()).isTrue();
    }
}
