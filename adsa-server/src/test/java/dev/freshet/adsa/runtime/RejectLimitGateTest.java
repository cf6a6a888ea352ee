package dev.freshet.adsa.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.adsa.log.BlockIntake;
import dev.freshet.adsa.log.LogLimits;
import dev.freshet.adsa.log.StagingLog;
import dev.freshet.engine.plan.Plan;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.records.block.BlockCodec;
import dev.freshet.records.block.Bookmark;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.ChangesCodec;
import dev.freshet.records.block.Op;
import dev.freshet.records.wire.Frame;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RejectLimitGateTest {
    private static final Plan PLAN = Plan.of(Pipeline.parse(Path.of("shop.yaml"), """
            name: shop
            sources:
              sales: {columns: {id: bigint}, max_rejects: 9}
            tables:
              sales: {from: sales}
            """, Map.of()));

    private record SilentPeer(String sender, long run) implements BlockIntake.Peer {
        @Override
        public void reply(Frame frame) {}

        @Override
        public void hangUp() {}
    }

    @Test
    void aSenderThatLeavesWhileNoPlanRunsGivesBackItsCredit(@TempDir Path folder) {
        try (StagingLog log = StagingLog.open(folder, LogLimits.DEFAULT, InstantSource.system())) {
            RejectLimitGate gate = new RejectLimitGate(log);
            gate.limitBy(PLAN);
            SilentPeer leaving = new SilentPeer("leaving", 1);
            List<SilentPeer> released = new CopyOnWriteArrayList<>();
            for (SilentPeer peer : List.of(leaving, new SilentPeer("staying", 2))) {
                gate.attach(peer);
                gate.offer(peer, firstBlock(peer), () -> released.add(peer));
            }

            gate.detach(leaving);

            assertThat(log.settledPosition()).isZero();
            assertThat(released).containsExactly(leaving);
        }
    }

    private static byte[] firstBlock(SilentPeer peer) {
        ChangesBuilder rows =
                new ChangesBuilder("sales", "till", PLAN.sources().get(0).schema());
        rows.column(0).appendLong(1);
        rows.endRow(Op.INSERT, ChangesBuilder.UNKNOWN, ChangesBuilder.UNKNOWN);
        byte[] changes = new ChangesCodec().write(List.of(rows.build()));
        return BlockCodec.seal(peer.sender(), peer.run(), Bookmark.START, "", true, changes);
    }
}
