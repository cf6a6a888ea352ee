package dev.freshet.adsa.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.FreshetException;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.log.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointStoreTest {
    private static final byte[] KEY = {1};

    @TempDir
    Path folder;

    private Path manifest;

    @BeforeEach
    void saveTwoCheckpointsAndWriteOn() {
        CheckpointStore checkpoints = new CheckpointStore(folder, "log");
        try (DiskStateStore store = checkpoints.restore(0)) {
            for (byte position = 1; position <= 2; position++) {
                store.open("s").put(KEY, new byte[] {position});
                checkpoints.save(position, store);
            }
            store.open("s").put(KEY, new byte[] {3});
            store.open("s").scan(KEY, null, 1);
        }
        manifest = folder.resolve("00000000000000000002/manifest");
    }

    @Test
    void aRestoreSeesJustItsCheckpointAndDropsLaterOnes() {
        assertThat(valueAt(2)).containsExactly(2);
        assertThat(valueAt(1)).containsExactly(1);
        assertThat(new CheckpointStore(folder, "log").positions()).containsExactly(0L, 1L);
        assertThat(valueAt(0)).isNull();
    }

    @Test
    void aCheckpointThatACrashLeftUnfinishedIsIgnored() throws IOException {
        Files.createDirectories(folder.resolve("unfinished/rocksdb"));
        CheckpointStore checkpoints = new CheckpointStore(folder, "log");
        try (DiskStateStore store = checkpoints.restore(2)) {
            checkpoints.save(3, store);
            checkpoints.removeBefore(3);
        }
        assertThat(new CheckpointStore(folder, "log").positions()).containsExactly(3L);
        assertThat(valueAt(3)).containsExactly(2);
    }

    @Test
    void aCheckpointOfAnotherLogIsRefused() {
        assertThatThrownBy(() -> new CheckpointStore(folder, "other").restore(2))
                .hasMessageContaining("a checkpoint of another log");
    }

    @Test
    void damageToAnyByteOfTheManifestIsNoticed() throws IOException {
        byte[] sound = Files.readAllBytes(manifest);
        for (int i = 0; i < sound.length; i++) {
            byte[] damaged = sound.clone();
            damaged[i] ^= 0x10;
            Files.write(manifest, damaged);
            assertThatThrownBy(() -> valueAt(2)).hasMessageContaining("the checkpoint is damaged");
        }
    }

    @Test
    void aNewerFormatIsRefused() throws IOException {
        DurableFiles.writeChecked(manifest, new ByteWriter().writeByte(2));
        assertThatThrownBy(() -> valueAt(2))
                .hasMessageContaining("format version 2")
                .hasMessageContaining("upgrade Freshet");
    }

    @Test
    void lostStateIsNeverTakenForEmptyState() throws IOException {
        DurableFiles.deleteTree(manifest.resolveSibling("rocksdb"));
        assertThatThrownBy(() -> valueAt(2)).hasMessageContaining("has lost its state");
    }

    /** So the operators, which decode their own state, are never handed bytes that they did not write. */
    @Test
    void damageToStoredStateIsRefusedOrHarmless() throws IOException {
        Path table;
        try (Stream<Path> files = Files.list(manifest.resolveSibling("rocksdb"))) {
            table = files.filter(file -> file.toString().endsWith(".sst"))
                    .max(Comparator.naturalOrder())
                    .orElseThrow();
        }
        byte[] sound = Files.readAllBytes(table);
        Random random = new Random(1);
        int refused = 0;
        // The rows come first in the file, and then what describes them.
        for (int at = 0; at < sound.length; at += at < 32 ? 2 : 1 + random.nextInt(100)) {
            byte[] damaged = sound.clone();
            damaged[at] = (byte) (damaged[at] ^ (1 << random.nextInt(Byte.SIZE)));
            Files.write(table, damaged);
            try {
                assertThat(valueAt(2)).as("after damage at %d", at).containsExactly(2);
            } catch (FreshetException e) {
                assertThat(e).hasMessageContaining("stored state is damaged");
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }

    private byte[] valueAt(long position) {
        try (DiskStateStore store = new CheckpointStore(folder, "log").restore(position)) {
            return store.open("s").get(KEY);
        }
    }
}
