package dev.freshet.regulator.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.FreshetException;
import dev.freshet.records.log.LocalDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpoolOutboxTest {
    @TempDir
    Path folder;

    @Test
    void aDamagedSpoolIsRefusedOrStillHoldsEveryBlock() throws IOException {
        List<byte[]> blocks = new ArrayList<>();
        try (LocalDisk disk = LocalDisk.lock(folder);
                SpoolOutbox spool = new SpoolOutbox(disk, "till", 1, 1 << 20)) {
            for (int sequence = 1; sequence <= 3; sequence++) {
                spool.append(null, ByteBuffer.allocate(1), "cursor " + sequence);
                spool.sync();
                blocks.add(spool.read(sequence));
            }
        }
        Path segment = segment();
        byte[] sound = Files.readAllBytes(segment);

        for (int seed = 0; seed < 100; seed++) {
            Random random = new Random(seed);
            byte[] damaged = sound.clone();
            damaged[random.nextInt(damaged.length)] ^= (byte) (1 + random.nextInt(255));
            Files.write(segment, damaged);
            try (LocalDisk disk = LocalDisk.lock(folder);
                    SpoolOutbox spool = new SpoolOutbox(disk, "till", 2, 1 << 20)) {
                assertThat(List.of(spool.read(1), spool.read(2), spool.read(3)))
                        .as("seed %d", seed)
                        .containsExactlyElementsOf(blocks);
            } catch (FreshetException e) {
                assertThat(e.getMessage()).as("seed %d", seed).hasLineCount(1).contains("spool");
                assertThat(segment).as("seed %d", seed).hasBinaryContent(damaged);
            }
        }
    }

    private Path segment() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.max(Comparator.comparingLong(file -> file.toFile().length()))
                    .orElseThrow();
        }
    }
}
