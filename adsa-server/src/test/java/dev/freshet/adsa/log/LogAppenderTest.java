package dev.freshet.adsa.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.FreshetException;
import dev.freshet.records.block.BlockCodec;
import dev.freshet.records.block.Bookmark;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.log.DiskBudget;
import dev.freshet.records.wire.Frame;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LogAppenderTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final MemoryDisk disk = new MemoryDisk();
    private Instant now = Instant.ofEpochSecond(100);
    private LogAppender appender = open(1 << 20);

    @Test
    void fragmentsAreHeldAsideUntilTheirEndAndStallNobody() {
        FakePeer large = attach("large");
        FakePeer small = attach("small");
        large.offer(false, 0);
        small.offer(true, 0);
        large.offer(false, 0);
        appender.step();
        assertThat(large.released).isEqualTo(2);
        assertThat(large.replies).containsExactly(new Frame.Welcome(Bookmark.START));

        small.offer(true, 0);
        large.offer(true, 0);
        appender.step();
        assertThat(entries())
                .map(entry -> Blocks.sender(entry) + Blocks.id(entry) + (entry.endsTransaction() ? "." : ""))
                .containsExactly("small1.", "small2.", "large1", "large2", "large3.");
        assertThat(large.replies).endsWith(new Frame.Staged(3));
    }

    @Test
    void onlyABlockThatFoundNoRoomCountsAsHeldBack() {
        FakePeer peer = attach("a");
        peer.offer(true, 0);
        assertThat(appender.status().holdingBack()).isFalse();

        appender.pause(true);
        appender.step();
        assertThat(appender.status().holdingBack()).isFalse();

        appender.pause(false);
        appender.holdBackWhile(() -> true);
        appender.step();
        assertThat(appender.status().holdingBack()).isTrue();
    }

    @Test
    void aSenderThatDiesInATransactionLeavesNothing() {
        FakePeer peer = attach("a");
        peer.offer(false, 0);
        appender.step();
        appender.detach(peer);

        assertThat(disk.list()).allMatch(name -> name.endsWith(".segment"));
        assertThat(attach("a").replies).containsExactly(new Frame.Welcome(Bookmark.START));
    }

    @Test
    void aBlockSeenBeforeIsDroppedAndAGapIsRefused() {
        FakePeer peer = attach("a");
        appender.offer(peer, peer.offer(true, 0), () -> {});
        appender.step();
        peer.seal(true, 0);
        peer.offer(true, 0);
        appender.step();

        assertThat(entries()).hasSize(1);
        assertThat(peer.replies).last().asString().contains("block 3 is damaged, or does not follow block 1");
    }

    @Test
    void idBookmarksAndTimeOutliveTrimmingAndAClockThatGoesBack() {
        FakePeer peer = attach("a");
        peer.offer(true, 200_000);
        appender.step();
        String id = appender.id();
        appender.trimThrough(1);
        now = Instant.ofEpochSecond(50);
        appender = open(1 << 20);
        appender.appendTick();

        assertThat(attach("a").replies).containsExactly(new Frame.Welcome(peer.last), new Frame.Loaded(1, 0));
        assertThat(appender.id()).isEqualTo(id);
        assertThat(entries()).containsExactly(LogEntry.tick(2, 100_000_001));
    }

    @Test
    void transactionsHaveTimesOfTheirOwnAfterARunOnAFastClockAndThenFollowTheClockAgain() {
        attach("a").offer(true, 0);
        appender.step();
        now = Instant.ofEpochSecond(10);
        appender = open(1 << 20);
        FakePeer peer = attach("b");
        peer.offer(false, 0);
        peer.offer(true, 0);
        peer.offer(true, 0);
        appender.step();
        appender = open(1 << 20);
        attach("c").offer(true, 0);
        appender.step();
        now = Instant.ofEpochSecond(101);
        attach("d").offer(true, 0);
        appender.step();

        assertThat(entries())
                .extracting(LogEntry::stagedMicros)
                .containsExactly(100_000_000L, 100_000_001L, 100_000_001L, 100_000_002L, 100_000_003L, 101_000_000L);
        assertThat(entries())
                .extracting(LogEntry::presentMicros)
                .containsExactly(100_000_000L, 10_000_000L, 10_000_000L, 10_000_000L, 10_000_000L, 101_000_000L);
    }

    @Test
    void rejectsAreToldToASenderThatWasAway() {
        FakePeer peer = attach("a");
        peer.offer(true, 0);
        peer.offer(true, 0);
        appender.step();
        appender.detach(peer);
        appender.rejected(1, 5);
        appender.loadedThrough(2);

        assertThat(attach("a").replies).endsWith(new Frame.Loaded(1, 5), new Frame.Loaded(2, 0));
    }

    @Test
    void aFullLogHoldsBlocksBackInOrderAndAsksForATrim() {
        FakePeer large = attach("large");
        FakePeer small = attach("small");
        large.offer(true, 300_000);
        large.offer(true, 2_000_000);
        small.offer(true, 0);
        appender.step();
        assertThat(appender.lastPosition()).isEqualTo(1);
        assertThat(appender.isNearlyFull()).isTrue();

        for (int position = 1; position <= 2; position++) {
            appender.trimThrough(position);
            appender.step();
        }
        assertThat(entries()).map(Blocks::sender).containsExactly("small");
        assertThat(appender.isNearlyFull()).isFalse();
    }

    @Test
    void aNearlyFullDiskHoldsBlocksBackUntilItHasRoom() {
        FakePeer peer = attach("a");
        disk.freeBytes = DiskBudget.LOG.reserveBytes();
        peer.offer(true, 0);
        appender.step();
        assertThat(peer.released).isZero();

        disk.freeBytes = Long.MAX_VALUE;
        appender.step();
        assertThat(peer.replies).endsWith(new Frame.Staged(1));
    }

    @Test
    void aFailedSyncIsFatalAndItsBlockIsNeitherAnsweredNorKept() throws InterruptedException {
        FakePeer peer = new FakePeer("a");
        try (StagingLog log = StagingLog.open(disk, LogLimits.DEFAULT, () -> now)) {
            CompletableFuture<FreshetException> failure = new CompletableFuture<>();
            log.onFailure(failure::complete);
            LogReader reader = log.readAfter(0);
            assertThat(reader.next(Duration.ZERO)).isNull();
            disk.syncsFail = true;
            log.intake().attach(peer);
            log.intake().offer(peer, peer.seal(true, 0), () -> {});

            assertThat(reader.next(PATIENCE)).isNull();
            assertThat(reader.isClosed()).isTrue();
            assertThat(failure).succeedsWithin(PATIENCE).asString().contains("injected fault; see to the disk");
        }
        disk.syncsFail = false;
        assertThat(peer.replies).noneMatch(Frame.Staged.class::isInstance);
        assertThat(open(1 << 20).lastPosition()).isZero();
    }

    @Test
    void whatAFailedSyncLeftReadableIsWrittenAgainBeforeItIsAcknowledged() {
        attach("a").offer(true, 0);
        // The block is written, and the process dies before it can sync.
        disk.operationsLeft = 1;
        assertThatThrownBy(appender::step).hasMessageContaining(MemoryDisk.FAULT);
        disk.operationsLeft = Long.MAX_VALUE;
        disk.syncsFail = true;
        assertThatThrownBy(() -> open(1 << 20)).hasMessageContaining(MemoryDisk.FAULT);
        disk.syncsFail = false;
        assertThat(open(1 << 20).lastPosition()).isEqualTo(1);

        disk.losePower(new Random(0));

        assertThat(open(1 << 20).lastPosition()).isEqualTo(1);
    }

    @Test
    void aTransactionThatItselfFillsTheDiskIsRefusedSoThatOthersGoOn() {
        appender = open(1L << 30);
        FakePeer large = attach("large");
        FakePeer small = attach("small");
        for (int fragment = 0; fragment < 5; fragment++) {
            large.offer(false, 7 << 20);
        }
        appender.step();
        disk.freeBytes = DiskBudget.LOG.reserveBytes() + (1 << 20);
        large.offer(true, 0);
        small.offer(true, 0);
        appender.step();

        assertThat(large.replies).last().asString().contains("no room for twice this transaction");
        assertThat(small.replies).endsWith(new Frame.Staged(1));
    }

    private LogAppender open(long maxBytes) {
        return new LogAppender(disk, new LogLimits(maxBytes), () -> now, "made at " + now);
    }

    private FakePeer attach(String sender) {
        FakePeer peer = new FakePeer(sender);
        appender.attach(peer);
        appender.step();
        return peer;
    }

    private List<LogEntry> entries() {
        try (EntryReader reader = appender.readAfter(appender.firstPosition() - 1)) {
            return Stream.generate(reader::poll).takeWhile(Objects::nonNull).toList();
        }
    }

    private final class FakePeer implements BlockIntake.Peer {
        final String sender;
        final List<Frame> replies = new ArrayList<>();
        Bookmark last = Bookmark.START;
        int released;

        FakePeer(String sender) {
            this.sender = sender;
        }

        byte[] seal(boolean endsTransaction, int paddingBytes) {
            byte[] changes = Blocks.changes(sender, last.sequence() + 1, paddingBytes);
            byte[] block = BlockCodec.seal(sender, run(), last, "cursor", endsTransaction, changes);
            last = BlockCodec.readHeader(new ByteReader(block)).bookmark();
            return block;
        }

        byte[] offer(boolean endsTransaction, int paddingBytes) {
            byte[] block = seal(endsTransaction, paddingBytes);
            appender.offer(this, block, () -> released++);
            return block;
        }

        @Override
        public String sender() {
            return sender;
        }

        @Override
        public long run() {
            return 1;
        }

        @Override
        public void reply(Frame frame) {
            replies.add(frame);
        }

        @Override
        public void hangUp() {}
    }
}
