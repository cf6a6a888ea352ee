package dev.freshet.warehouse.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.block.Origins;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A group that has to wait for others: its turns, and where its rows stay meanwhile. */
class SharedWarehouseTest {
    @TempDir
    Path scratch;

    private static final class Gate implements CommitTurns {
        final List<Long> commits = new ArrayList<>();
        boolean open;
        long mostRows = Long.MAX_VALUE;
        int givenUp;

        @Override
        public boolean take(long rows, long oldestStagedMicros) {
            return open;
        }

        @Override
        public long mostRows() {
            return mostRows;
        }

        @Override
        public void committed(LoadedCommit commit, Set<String> tables) {
            commits.add(commit.rows());
        }

        @Override
        public void giveUp() {
            givenUp++;
        }
    }

    /** Writes down what it is given, and has room for so many more calls. */
    private static final class Recorder implements LoadIntake {
        final List<Object> calls = new ArrayList<>();
        int room;

        @Override
        public long position() {
            return 0;
        }

        @Override
        public boolean hasRoom() {
            return room > 0;
        }

        @Override
        public void add(String table, RowPack pack, Origins origins) {
            record(List.of(table, Samples.rows(pack), pack.isRetraction(0), origins.get(pack.size() - 1)));
        }

        @Override
        public void reject(Reject reject) {
            record(reject);
        }

        @Override
        public void complete(long position, long stagedMicros, boolean endsTransaction) {
            record(List.of(position, stagedMicros, endsTransaction));
        }

        @Override
        public void flushThrough(long position) {}

        private void record(Object call) {
            calls.add(call);
            room--;
        }
    }

    @Test
    void whatArrivesBeforeItsTurnJoinsACommitUpToTheChop() {
        Rig rig = new Rig(settings(scratch), scratch);
        Gate gate = new Gate();
        GroupLoad load = new GroupLoad(
                rig, gate, settings(scratch), rig.claim(settings(scratch).claimRequest()), rig.heard, () -> rig.nanos);
        for (int position = 1; position <= 5; position++) {
            load.add("sales", Samples.sales(position * 100L, 10));
            load.complete(position, position, true);
            step(load);
        }
        assertThat(gate.commits).isEmpty();

        gate.open = true;
        gate.mostRows = 30;
        rig.unreachable = true;
        step(load);
        assertThat(gate.givenUp).isOne();

        rig.unreachable = false;
        rig.nanos += 1_000_000_000;
        step(load);
        assertThat(gate.commits).containsExactly(30L, 20L);
    }

    @Test
    void anOverflowPassesEverythingOnInOrder() {
        Random random = new Random(3);
        Recorder direct = new Recorder();
        Recorder behind = new Recorder();
        try (OverflowBuffer overflow = new OverflowBuffer(behind, settings(scratch), Long.MAX_VALUE, failure -> {})) {
            for (long position = 1; position <= 600; position++) {
                RowPack sales = Samples.sales(position, 1 + random.nextInt(400));
                Origins.Builder origins = new Origins.Builder();
                while (origins.size() < sales.size()) {
                    origins.add(position, "sales.csv", origins.size() + random.nextInt(2));
                }
                for (LoadIntake intake : List.of(direct, overflow)) {
                    intake.add("sales", sales, origins.build());
                    intake.add(
                            "stock",
                            Samples.pack(Samples.STOCK).retract("nut", null).build());
                    intake.reject(new Reject(position, "step", 1, 2, "origin", "reason", "{}", Reject.Status.OPEN));
                    intake.complete(position, -position, position % 3 == 0);
                }
                assertThat(overflow.hasRoom()).isTrue();
                if (random.nextInt(100) == 0 || position == 600) {
                    behind.room = position == 600 ? Integer.MAX_VALUE : random.nextInt(700);
                    overflow.refill();
                }
            }
        }
        assertThat(behind.calls).isEqualTo(direct.calls);
    }

    @Test
    void anOverflowHoldsTheEngineBackAtItsLimitOrWhenTheDiskRefuses() throws IOException {
        for (Path folder : List.of(scratch, Files.createFile(scratch.resolve("no folder")))) {
            Recorder behind = new Recorder();
            try (OverflowBuffer overflow = new OverflowBuffer(behind, settings(folder), 1 << 20, failure -> {})) {
                int packs = 0;
                for (; overflow.hasRoom() && packs < 1_000; packs++) {
                    overflow.add("sales", Samples.sales(0, 1_000));
                }
                assertThat(overflow.hasRoom()).isFalse();
                behind.room = Integer.MAX_VALUE;
                overflow.refill();
                assertThat(overflow.hasRoom()).isTrue();
                assertThat(behind.calls).hasSize(packs);
            }
        }
    }

    private static void step(GroupLoad load) {
        long waitNanos = 0;
        while (waitNanos == 0) {
            waitNanos = Math.min(load.prepare(), load.commit());
        }
    }

    private static LoadSettings settings(Path folder) {
        return Samples.load(folder, Samples.GROUP, Samples.TABLES);
    }
}
