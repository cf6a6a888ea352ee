package dev.freshet.warehouse.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.FreshetException;
import dev.freshet.records.block.Origins;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.spec.GroupSpec;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Schema;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.Commit;
import dev.freshet.warehouse.CommitResult;
import dev.freshet.warehouse.part.PartCodec;
import dev.freshet.warehouse.part.PendingPart;
import dev.freshet.warehouse.protocol.ClaimRequest;
import dev.freshet.warehouse.protocol.LoadTarget;
import dev.freshet.warehouse.protocol.PartId;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointedLoadTest {
    private static final TableSpec NUMBERS = new TableSpec(
            "numbers",
            Schema.parse("n: int"),
            List.of(),
            TableSpec.Writes.APPENDS,
            GroupSpec.DEFAULT_NAME,
            TableSpec.Existing.REFUSE,
            TableSpec.OnRefusal.HALT,
            false);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void whereverTheCrashFallsEachRowIsCommittedOnce(int committedBeforeCrash) throws IOException {
        Target target = new Target();
        byte[] saved;
        try (CheckpointedLoad load = open(target)) {
            saved = twoCutsAndAnOpenOne(load);
            load.commitThrough(committedBeforeCrash);
            assertThat(target.numbers).hasSize(committedBeforeCrash);
        }

        try (CheckpointedLoad load = restored(target, saved)) {
            load.commitThrough(3);
            assertThat(target.numbers).containsExactly(1L, 2L);
            load.cut(4, 4);
            load.commitThrough(4);
        }

        assertThat(target.numbers).containsExactly(1L, 2L, 3L);
    }

    @Test
    void aWarehouseThatHasLostCommitsIsRefused() throws IOException {
        try (CheckpointedLoad load = open(new Target())) {
            twoCutsAndAnOpenOne(load);
            load.commitThrough(1);
            byte[] saved = save(load);

            assertThatThrownBy(() -> restored(new Target(), saved)).hasMessageContaining("wiped or restored");
        }
    }

    @Test
    void anotherWarehouseAtTheSamePositionIsRefused() throws IOException {
        Target own = new Target();
        Target other = new Target();
        byte[] saved = savedAfterOneCommit(own, 100);
        savedAfterOneCommit(other, 200);

        restored(own, saved).close();
        assertThatThrownBy(() -> restored(other, saved)).hasMessageContaining("is another one");
    }

    @Test
    void damagedBytesAreRefusedOrHarmless() throws IOException {
        byte[] sound = twoCutsAndAnOpenOne(open(new Target()));
        Random random = new Random(3);
        int refused = 0;
        for (int round = 0; round < 600; round++) {
            byte[] saved = sound.clone();
            saved[random.nextInt(saved.length)] ^= (byte) (1 << random.nextInt(8));
            Target target = new Target();
            try (CheckpointedLoad load = restored(target, saved)) {
                load.commitThrough(2);
                assertThat(target.numbers).containsExactly(1L, 2L);
            } catch (FreshetException | EOFException e) {
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }

    private CheckpointedLoad open(Target target) {
        GroupSpec group = GroupSpec.withDefaults(GroupSpec.DEFAULT_NAME);
        return new CheckpointedLoad(
                target, LoadSettings.of("p", "log", group, List.of(NUMBERS), folder), trouble -> {});
    }

    private CheckpointedLoad restored(Target target, byte[] saved) throws IOException {
        CheckpointedLoad load = open(target);
        load.restore(new DataInputStream(new ByteArrayInputStream(saved)));
        return load;
    }

    private byte[] savedAfterOneCommit(Target target, long stagedMicros) throws IOException {
        try (CheckpointedLoad load = open(target)) {
            load.cut(1, stagedMicros);
            load.commitThrough(1);
            return save(load);
        }
    }

    private static byte[] twoCutsAndAnOpenOne(CheckpointedLoad load) throws IOException {
        for (int position = 1; position <= 3; position++) {
            load.add(
                    NUMBERS.name(),
                    new PackBuilder(NUMBERS.schema()).add(position).build(),
                    Origins.NONE);
            if (position < 3) {
                load.cut(position, position);
            }
        }
        return save(load);
    }

    private static byte[] save(CheckpointedLoad load) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        load.save(new DataOutputStream(bytes));
        return bytes.toByteArray();
    }

    /** One table of numbers, and the position that it stands at. */
    private static final class Target implements LoadTarget {
        private final List<Long> numbers = new ArrayList<>();
        private final Map<PartId, byte[]> staged = new HashMap<>();
        private Claim claim = new Claim(0, Claim.START, 0);

        @Override
        public Claim claim(ClaimRequest request) {
            claim = new Claim(claim.fence() + 1, claim.position(), claim.stagedMicros());
            return claim;
        }

        @Override
        public void stage(PartId id, PendingPart part) {
            staged.put(id, part.encoded());
        }

        @Override
        public Optional<CommitResult> commit(Commit commit, Map<String, Integer> parts) {
            assertThat(commit.from()).isEqualTo(claim.position());
            parts.forEach((table, count) -> IntStream.range(0, count).forEach(number -> {
                byte[] part = staged.get(new PartId(table, commit.group(), commit.fence(), commit.from(), number));
                numbers.add(
                        new PartCodec(NUMBERS).decode(part).inserts().column(0).getLong(0));
            }));
            claim = new Claim(claim.fence(), commit.to(), commit.stagedMicros());
            return Optional.of(CommitResult.NOTHING_REFUSED);
        }
    }
}
