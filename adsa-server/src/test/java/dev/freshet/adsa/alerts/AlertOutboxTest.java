package dev.freshet.adsa.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.adsa.alerts.OutboxLedger.Origin;
import dev.freshet.pipeline.sections.AlertSettings.WhenFull;
import dev.freshet.records.FreshetException;
import dev.freshet.records.log.LocalDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AlertOutboxTest {
    private static final int MAX_BYTES = 64 << 10;
    private static final String FIRST_SEGMENT = "0000000000000000001.segment";

    @TempDir
    Path folder;

    @Test
    void aReplayAddsOnlyWhatIsNew() throws InterruptedException {
        try (AlertOutbox outbox = open(folder)) {
            offer(outbox, 1, 3);
            outbox.take();
            outbox.delivered();
        }
        try (AlertOutbox outbox = open(folder)) {
            offer(outbox, 1, 5);
            assertThat(drain(outbox)).containsExactly(2, 3, 4, 5);
        }
    }

    @Test
    void aNewAlertIsNotRaisedForThePast() throws InterruptedException {
        try (AlertOutbox outbox = new AlertOutbox(LocalDisk.lock(folder), MAX_BYTES, WhenFull.HOLD, "log", 1)) {
            offer(outbox, 1, 5);
            assertThat(drain(outbox)).containsExactly(4, 5);
        }
    }

    @Test
    void aFullOutboxLosesNothingAndIsFullUntilEnoughIsPosted() throws InterruptedException {
        try (AlertOutbox outbox = open(folder)) {
            offer(outbox, 1, 40);
            assertThat(outbox.isFull()).isFalse();
            assertThat(offer(outbox, 41, 200)).isEqualTo(160);
        }
        try (AlertOutbox outbox = open(folder)) {
            int posted = 0;
            for (; outbox.isFull(); outbox.delivered()) {
                assertThat(outbox.take().id()).isEqualTo(String.valueOf(++posted));
            }
            assertThat(outbox.waiting()).isBetween(30L, 64L);
            assertThat(drain(outbox)).isEqualTo(numbers(posted + 1, 200));
        }
    }

    @Test
    void anOutboxThatMayDropKeepsTheOldestAndTakesMoreOnceItIsEmptied() throws InterruptedException {
        int kept;
        try (AlertOutbox outbox = new AlertOutbox(LocalDisk.lock(folder), MAX_BYTES, WhenFull.DROP, "log", 0)) {
            kept = offer(outbox, 1, 200);
            assertThat(kept).isBetween(50, 70);
            assertThat(drain(outbox)).isEqualTo(numbers(1, kept));
        }
        try (AlertOutbox outbox = open(folder)) {
            assertThat(outbox.waiting()).isZero();
            assertThat(offer(outbox, 201, 240)).isEqualTo(40);
            assertThat(drain(outbox)).isEqualTo(numbers(201, 240));
        }
        assertThat(folder.resolve(FIRST_SEGMENT)).doesNotExist();
    }

    @Test
    void anotherLogsOutboxIsRefused() {
        open(folder).close();
        assertThatThrownBy(() -> new AlertOutbox(LocalDisk.lock(folder), MAX_BYTES, WhenFull.HOLD, "other", 0))
                .hasMessageContaining("another log");
    }

    @Test
    void damageIsReportedOrMendedByTheReplay() throws IOException, InterruptedException {
        try (AlertOutbox outbox = open(folder)) {
            offer(outbox, 1, 3);
        }
        byte[] whole = Files.readAllBytes(folder.resolve(FIRST_SEGMENT));
        for (int seed = 0; seed < 60; seed++) {
            Random random = new Random(seed);
            byte[] bytes = whole.clone();
            int at = seed % 2 == 0 ? random.nextInt(bytes.length) : bytes.length - 1 - random.nextInt(16);
            bytes[at] ^= (byte) (1 + random.nextInt(255));
            Path copy = Files.createDirectory(folder.resolve("seed" + seed));
            Files.write(copy.resolve(FIRST_SEGMENT), bytes);
            try (AlertOutbox outbox = open(copy)) {
                offer(outbox, 1, 3);
                assertThat(drain(outbox)).as("seed %d", seed).containsExactly(1, 2, 3);
            } catch (FreshetException reported) {
                assertThat(reported).as("seed %d", seed).hasMessageContaining("outbox");
            }
        }
    }

    private static AlertOutbox open(Path where) {
        return new AlertOutbox(LocalDisk.lock(where), MAX_BYTES, WhenFull.HOLD, "log", 0);
    }

    /** Alerts of 1 KiB, three to a position. Returns how many were not dropped. */
    private static int offer(AlertOutbox outbox, int first, int last) {
        int accepted = 0;
        for (int number : numbers(first, last)) {
            Origin origin = new Origin((number + 2) / 3, (number + 2) % 3);
            accepted +=
                    outbox.offer(origin, () -> new AlertNotice(String.valueOf(number), "x".repeat(1 << 10))) ? 1 : 0;
        }
        return accepted;
    }

    private static List<Integer> drain(AlertOutbox outbox) throws InterruptedException {
        List<Integer> taken = new ArrayList<>();
        while (outbox.waiting() > 0) {
            taken.add(Integer.valueOf(outbox.take().id()));
            outbox.delivered();
        }
        return taken;
    }

    private static List<Integer> numbers(int first, int last) {
        return IntStream.rangeClosed(first, last).boxed().toList();
    }
}
