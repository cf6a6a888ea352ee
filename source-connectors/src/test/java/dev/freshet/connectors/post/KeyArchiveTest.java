package dev.freshet.connectors.post;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.FreshetException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyArchiveTest {
    /** Two of these fit a file, and three do not. */
    private static final int BATCH = 9_000;

    @TempDir
    private Path folder;

    private Instant now = Instant.parse("2026-02-03T09:00:00Z");

    @Test
    void aFullArchiveRefusesNewKeysUntilOldOnesExpire() {
        IntStream.range(0, 2)
                .forEach(number -> assertThat(archive().add(batch(number))).isTrue());
        now = now.plus(Duration.ofDays(1));
        IntStream.range(2, 4)
                .forEach(number -> assertThat(archive().add(batch(number))).isTrue());
        assertThat(archive().add(batch(4))).isFalse();
        for (int key = 0; key < 4 * BATCH; key += 97) {
            assertThat(archive().earlier(PostReceipt.of("key " + key, new byte[1])))
                    .contains(receipt(key));
        }
        assertThat(archive().earlier(receipt(4 * BATCH))).isEmpty();

        now = now.plus(KeyArchive.RETENTION);
        assertThat(archive().add(batch(4))).isTrue();
        assertThat(archive().earlier(receipt(0))).isEmpty();
        assertThat(archive().earlier(receipt(2 * BATCH))).isPresent();
        assertThat(archive().earlier(receipt(4 * BATCH))).isPresent();
    }

    @Test
    void aClockThatWentBackExpiresNothingEarly() {
        archive().add(List.of(receipt(1)));
        now = now.minus(Duration.ofDays(30));
        archive().add(List.of(receipt(2)));
        now = now.plus(Duration.ofDays(31));
        archive().add(List.of(receipt(3)));
        assertThat(archive().earlier(receipt(1))).isPresent();
    }

    @Test
    void aDraftThatAKillLeftIsPassedOverAndDamageIsNeverTakenForANewKey() throws IOException {
        Files.writeString(folder.resolve("1.draft"), "half a fi");
        assertThat(archive().earlier(receipt(1))).isEmpty();
        archive().add(List.of(receipt(1)));
        byte[] whole = Files.readAllBytes(folder.resolve("1"));
        byte[] changed = whole.clone();
        changed[12] ^= 1;
        for (byte[] damaged : List.of(changed, Arrays.copyOf(whole, 100), new byte[0])) {
            Files.write(folder.resolve("1"), damaged);
            assertThatThrownBy(() -> archive().earlier(receipt(1)))
                    .isInstanceOf(FreshetException.class)
                    .hasMessageContainingAll(folder.toString(), "the file of idempotency keys", "restore");
        }
    }

    /** A new one each time, as after a restart. */
    private KeyArchive archive() {
        return new KeyArchive(folder, 2, () -> now);
    }

    private static List<PostReceipt> batch(int number) {
        return IntStream.range(number * BATCH, (number + 1) * BATCH)
                .mapToObj(KeyArchiveTest::receipt)
                .toList();
    }

    private static PostReceipt receipt(int key) {
        return PostReceipt.of("key " + key, new byte[0]);
    }
}
