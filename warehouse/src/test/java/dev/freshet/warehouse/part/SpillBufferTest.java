package dev.freshet.warehouse.part;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.freshet.warehouse.WarehouseException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpillBufferTest {
    /** A scratch file has no name once it is open, and only this leads to it. */
    private static final Path OPEN_FILES = Path.of("/proc/self/fd");

    @Test
    void whatTheDiskHasChangedIsNeverHandedBack(@TempDir Path scratch) throws IOException {
        assumeTrue(Files.isDirectory(OPEN_FILES), "it needs Linux to reach a scratch file");
        Random random = new Random(4);
        byte[] run = new byte[1_000];
        random.nextBytes(run);
        try (SpillBuffer spool = new SpillBuffer(scratch, new Semaphore(0))) {
            int number = spool.add(run.clone());
            try (RandomAccessFile file =
                    new RandomAccessFile(openIn(scratch.toRealPath()).toFile(), "rw")) {
                for (int trial = 0; trial < 200; trial++) {
                    assertThat(spool.get(number)).isEqualTo(run);
                    int at = random.nextInt(run.length);
                    file.seek(at);
                    int sound = file.read();
                    file.seek(at);
                    file.write(sound ^ (1 + random.nextInt(255)));
                    assertThatThrownBy(() -> spool.get(number))
                            .isInstanceOf(WarehouseException.class)
                            .hasMessageContaining("a scratch file is damaged");
                    file.seek(at);
                    file.write(sound);
                }
            }
        }
    }

    private static Path openIn(Path folder) throws IOException {
        try (Stream<Path> links = Files.list(OPEN_FILES)) {
            return links.filter(link -> leadsInto(link, folder)).findAny().orElseThrow();
        }
    }

    private static boolean leadsInto(Path link, Path folder) {
        try {
            return Files.readSymbolicLink(link).startsWith(folder);
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }
}
