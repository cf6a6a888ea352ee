package dev.freshet.connectors.spool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.FreshetException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The agent's side of the spool, which needs no C compiler. */
class SpoolReadingTest {
    private final Shipped shipped = new Shipped();

    @TempDir
    Path folder;

    @BeforeEach
    void writeTheVectors() throws IOException {
        Vectors.write(folder);
    }

    @Test
    void theVectorsGiveTheirChangesOnceAndWhatIsStagedIsTrimmed() throws Exception {
        shipped.ship(folder);
        shipped.ship(folder);

        assertThat(shipped.changes).isEqualTo(Vectors.lines("change"));
        assertThat(folder.resolve(Vectors.FIRST)).doesNotExist();
    }

    @Test
    void anEntryThatAKilledWriterLeftIsAbandonedAndPassed() throws Exception {
        overwrite(Vectors.FIRST, 16, "8100000000000000");

        shipped.ship(folder);

        assertThat(shipped.changes).isEqualTo(Vectors.lines("change").subList(1, 5));
    }

    @Test
    void progressReachesThePresentOnlyAtTheSpoolsEnd() throws Exception {
        long start = System.nanoTime();
        try (SpoolFolder spool = SpoolFolder.open(folder);
                var shipment = new SpoolShipment(
                        spool, shipped, Shipped.SETTINGS.inChunksOf(1, 1 << 20), Duration.ZERO, notice -> {})) {
            shipment.shipSome();
            assertThat(shipment.sentThroughNanos().orElseThrow() - start).isNegative();

            for (int round = 0; round < Vectors.lines("change").size(); round++) {
                shipment.shipSome();
            }
            assertThat(shipment.sentThroughNanos().orElseThrow() - start).isPositive();
        }
    }

    @Test
    void aSpoolAndAStagingAreaThatDoNotFitStop() throws Exception {
        shipped.ship(folder);
        assertThatThrownBy(() -> new Shipped().ship(folder))
                .hasMessageContainingAll("the staging area no longer has", "--snapshot");

        overwrite(Vectors.SECOND, 8, "02" + "00".repeat(39));
        assertThatThrownBy(() -> shipped.ship(folder)).hasMessageContainingAll("as after a restore", "--snapshot");
    }

    @Test
    void aLostPageDoesNotPassForTheEnd() throws Exception {
        overwrite(Vectors.SECOND, 16, "00".repeat(32));

        assertThatThrownBy(() -> shipped.ship(folder)).hasMessageContaining("segment 2 is damaged at byte 16");
    }

    @Test
    void aNewerSpoolAndASecondReaderAreRefused() throws Exception {
        try (SpoolFolder first = SpoolFolder.open(folder)) {
            assertThatThrownBy(() -> shipped.ship(folder)).hasMessageStartingWith(first + " is being read already");
        }
        overwrite(Vectors.HEAD, 8, "02");
        assertThatThrownBy(() -> shipped.ship(folder)).hasMessageContaining("written by a newer library");
    }

    @Test
    void damagedBytesNeverGiveAWrongChange() throws Exception {
        Random random = new Random(6);
        List<String> sound = Vectors.lines("change");
        int stops = 0;
        for (int trial = 0; trial < 400; trial++) {
            Vectors.write(folder);
            String file = random.nextBoolean() ? Vectors.FIRST : Vectors.SECOND;
            byte[] bytes = Vectors.bytes(file);
            bytes[random.nextInt(bytes.length)] ^= (byte) (1 + random.nextInt(255));
            Vectors.write(folder.resolve(file), trial % 10 == 0 ? Arrays.copyOf(bytes, random.nextInt(48)) : bytes);
            Shipped fresh = new Shipped();
            try {
                fresh.ship(folder);
                assertThat(fresh.changes).isEqualTo(sound);
            } catch (FreshetException e) {
                assertThat(e.fault()).isEqualTo(FreshetException.Fault.INTEGRITY);
                assertThat(fresh.changes).isEqualTo(sound.subList(0, fresh.changes.size()));
                stops++;
            }
        }
        assertThat(stops).isGreaterThan(200);
    }

    private void overwrite(String file, int offset, String hex) throws IOException {
        byte[] bytes = Files.readAllBytes(folder.resolve(file));
        byte[] part = HexFormat.of().parseHex(hex);
        System.arraycopy(part, 0, bytes, offset, part.length);
        Files.write(folder.resolve(file), bytes);
    }
}
