package dev.freshet.warehouse.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.GroupSpec;
import dev.freshet.warehouse.CommitResult;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.protocol.PartId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GroupLoadTest {
    private static final Duration MINUTE = Duration.ofMinutes(1);

    @TempDir
    Path folder;

    @Test
    void anIdleLoaderCommitsAtOnceAndStagesOnlyTablesWithChanges() {
        Rig rig = rig(settings(Duration.ZERO, 100));
        rig.load.add(
                "stock",
                Samples.pack(Samples.STOCK).add("nut", 1L).retract("nut", 1L).build());
        rig.load.reject(new Reject(1, "checked", 0, 10, "a.csv:2", "too small", "{}"));
        rig.sell(1, 3);
        rig.sell(2, 4);

        rig.settle();

        assertThat(rig.staged).extracting(PartId::table).containsExactly("sales", "freshet_rejects");
        assertThat(rig.heard.commits)
                .containsExactly(new LoadedCommit(2, 20, 10, 9, 7, 1, CommitResult.NOTHING_REFUSED, 0));
        assertThat(rig.load.position()).isEqualTo(2);
    }

    @Test
    void aCommitEndsAtTheFirstEndOfATransactionPastMaxRows() {
        Rig rig = rig(settings(Duration.ZERO, 10));
        rig.sell(1, 6);
        rig.load.add("sales", Samples.sales(0, 6));
        rig.load.complete(2, 20, false);
        rig.sell(3, 1);
        rig.sell(4, 1);
        rig.load.add("sales", Samples.sales(0, 6));
        rig.load.complete(5, 50, false);

        rig.drain();

        assertThat(rig.heard.positions()).containsExactly(3L, 4L);
        assertThat(rig.warehouse.rows(Samples.SALES)).hasSize(14);
    }

    @Test
    void oneFullCommitIsStagedBehindTheRunningOneButASmallOneKeepsGrowing() {
        Rig rig = rig(settings(Duration.ZERO, 10));
        rig.sell(1, 1);
        rig.prepare();
        rig.sell(2, 9);
        rig.prepare();
        assertThat(rig.staged).extracting(PartId::from).containsExactly(0L);

        rig.sell(3, 1);
        rig.sell(4, 10);
        rig.prepare();

        assertThat(rig.staged).extracting(PartId::from).containsExactly(0L, 1L);
        assertThat(rig.warehouse.commits).isEmpty();
    }

    @Test
    void aLargeCommitIsStagedBehindTheRunningOneThoughItIsNotFull() {
        Rig rig = rig(settings(Duration.ZERO, Integer.MAX_VALUE));
        rig.sell(1, 1);
        rig.prepare();
        rig.sell(2, CommitCutter.LARGE_COMMIT_ROWS);
        rig.prepare();

        assertThat(rig.staged).extracting(PartId::from).containsExactly(0L, 1L);
    }

    @Test
    void everyHoldsRowsBackUnlessACommitIsFullOrFlushed() {
        Rig rig = rig(settings(MINUTE, 10));
        rig.sell(1, 1);
        rig.settle();
        rig.sell(2, 1);
        assertThat(rig.settle()).isEqualTo(MINUTE.toNanos());
        rig.nanos += MINUTE.toNanos();
        rig.settle();
        rig.sell(3, 10);
        rig.settle();
        rig.load.flushThrough(4);
        rig.sell(4, 1);
        rig.settle();
        rig.sell(5, 1);

        assertThat(rig.settle()).isEqualTo(MINUTE.toNanos());
        assertThat(rig.heard.positions()).containsExactly(1L, 2L, 3L, 4L);
    }

    @Test
    void aPositionWithNoRowsMovesWithinMillisecondsWhateverEverySays() {
        Rig rig = rig(settings(MINUTE, 10));
        rig.sell(1, 1);
        rig.settle();
        rig.sell(2, 0);
        rig.sell(3, 0);
        rig.sell(4, 1);

        assertThat(rig.settle()).isEqualTo(CommitCutter.IDLE_PAUSE_NANOS);
        rig.nanos += CommitCutter.IDLE_PAUSE_NANOS;
        rig.settle();

        assertThat(rig.heard.positions()).containsExactly(1L, 3L);
    }

    @Test
    void aShortageOfMemoryDoesNotCutEveryShort() {
        Rig rig = rig(settings(MINUTE, 100_000).withMemory(16 << 10));
        for (long position = 1; position <= 200; position++) {
            assertThat(rig.load.hasRoom()).isTrue();
            rig.sell(position, 10);
            rig.settle();
        }
        assertThat(rig.heard.positions()).containsExactly(1L);

        rig.drain();
        assertThat(rig.heard.positions()).containsExactly(1L, 200L);
    }

    @Test
    void aTransactionLargerThanMemoryIsOneCommitThatCanBeStagedAgain() {
        Rig rig = rig(settings(Duration.ZERO, 10).withMemory(64 << 10));
        for (int first = 0; first < 50_000; first += 5_000) {
            rig.load.add("sales", Samples.sales(first, 5_000));
            assertThat(rig.load.hasRoom()).isFalse();
            rig.settle();
            assertThat(rig.heard.room.tryAcquire()).isTrue();
        }
        assertThat(folder.resolve("loader")).isDirectory();
        rig.restartServices();
        rig.load.complete(1, 10, true);

        rig.settle();

        assertThat(rig.staged).hasSize(20);
        assertThat(rig.heard.positions()).containsExactly(1L);
        assertThat(rig.warehouse.rows(Samples.SALES)).isEqualTo(Samples.rows(Samples.sales(0, 50_000)));
    }

    @Test
    void viewsOfOneBlockAreChargedForItOnce() {
        RowPack block = Samples.sales(0, 10_000);
        Rig rig = rig(settings(Duration.ZERO, 10).withMemory(8 * block.retainedBytes()));
        for (int from = 0; from < block.size(); from += 100) {
            rig.load.add("sales", block.slice(from, from + 100));
        }
        assertThat(rig.load.hasRoom()).isTrue();

        rig.load.add("sales", Samples.sales(0, 30_000).slice(0, 1));
        assertThat(rig.load.hasRoom()).isFalse();
    }

    @Test
    void aLostReplyDoublesNothing() {
        Rig rig = rig(settings(Duration.ZERO, 100));
        rig.warehouse.loseReply = true;
        rig.sell(1, 50);

        rig.drain();

        assertThat(rig.warehouse.rows(Samples.SALES)).hasSize(50);
        assertThat(rig.heard.positions()).containsExactly(1L);
    }

    @Test
    void aLongOutageHoldsTheEngineBackAndIsReportedOnce() {
        Rig rig = rig(settings(Duration.ZERO, 10).withMemory(64 << 10));
        rig.unreachable = true;
        long position = 0;
        for (int tries = 0; tries < 500; tries++) {
            if (rig.load.hasRoom()) {
                rig.sell(++position, 10);
            }
            long pauseNanos = rig.settle();
            assertThat(Duration.ofNanos(pauseNanos)).isBetween(Duration.ofMillis(10), Duration.ofSeconds(2));
            rig.nanos += pauseNanos;
        }
        assertThat(position).isLessThan(100);
        rig.unreachable = false;

        rig.drain();

        assertThat(rig.load.position()).isEqualTo(position);
        assertThat(rig.heard.statuses)
                .containsExactly(new LoadStatus(LoadStatus.State.OUTAGE, "no answer"), LoadStatus.RUNNING);
    }

    @Test
    void anOutageIsFatalOncePatienceRunsOut() {
        Rig rig = rig(settings(Duration.ZERO, 10).givingUpAfter(MINUTE));
        rig.unreachable = true;
        rig.sell(1, 1);

        rig.drain();

        assertThat(Duration.ofNanos(rig.nanos)).isBetween(MINUTE, MINUTE.plusSeconds(2));
        assertThat(rig.heard.failures)
                .singleElement()
                .extracting(Throwable::getMessage)
                .isEqualTo("no answer");
        assertThat(rig.load.hasRoom()).isFalse();
    }

    @Test
    void aHaltEndsByItselfUnlessHaltsAreFatal() {
        Rig service = rig(settings(Duration.ZERO, 10));
        Rig command = rig(settings(Duration.ZERO, 10).givingUpAfter(MINUTE));
        WarehouseException halt = new WarehouseException(WarehouseException.Kind.HALT, "no column note");
        for (Rig rig : List.of(service, command)) {
            rig.warehouse.failures.addAll(List.of(halt, halt));
            rig.sell(1, 1);
            rig.drain();
        }

        assertThat(service.heard.statuses)
                .containsExactly(new LoadStatus(LoadStatus.State.HALTED, "no column note"), LoadStatus.RUNNING);
        assertThat(service.heard.positions()).containsExactly(1L);
        assertThat(command.heard.failures).containsExactly(halt);
    }

    @Test
    void beingFencedOffIsFatal() {
        LoadSettings settings = settings(Duration.ZERO, 10);
        Rig rig = rig(settings);
        rig.claim(settings.claimRequest());
        rig.sell(1, 1);

        rig.drain();

        assertThat(rig.load.status().state()).isEqualTo(LoadStatus.State.FAILED);
        assertThat(rig.load.status().error()).startsWith("another staging area has taken over");
        assertThat(rig.warehouse.commits).isEmpty();
    }

    @Test
    void aScratchFolderThatCannotBeWrittenIsAnOutageAndLosesNothing() throws IOException {
        Path inTheWay = Files.createFile(folder.resolve("loader"));
        Rig rig = rig(settings(Duration.ZERO, 10).withMemory(1 << 10));
        rig.sell(1, 1_000);
        rig.settle();
        assertThat(rig.load.status().error()).contains("cannot spill to");

        Files.delete(inTheWay);
        rig.drain();

        assertThat(rig.warehouse.rows(Samples.SALES)).hasSize(1_000);
        assertThat(rig.load.status()).isEqualTo(LoadStatus.RUNNING);
    }

    private LoadSettings settings(Duration every, int maxRows) {
        return Samples.load(
                folder.resolve("loader"), new GroupSpec(Samples.GROUP.name(), 1, every, maxRows), Samples.TABLES);
    }

    private Rig rig(LoadSettings settings) {
        return new Rig(settings, folder.resolve("services"));
    }
}
