package dev.freshet.adsa.updates;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.adsa.ingest.ProgressListener;
import dev.freshet.adsa.log.GatewayRelay;
import dev.freshet.adsa.log.LogLimits;
import dev.freshet.engine.plan.Plan;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.records.block.BlockCodec;
import dev.freshet.records.block.BlockJournal;
import dev.freshet.records.block.Bookmark;
import dev.freshet.records.block.ProgressBlocks;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.log.LocalDisk;
import dev.freshet.records.wire.SourceProgress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GatewayProgressTest {
    private static final Plan PLAN = Plan.of(Pipeline.parse(Path.of("p.yaml"), """
            name: p
            sources:
              pushed: {columns: {n: int}}
              late: {columns: {n: int}, tail: "late/*.csv"}
              unread: {columns: {n: int}, tail: "unread/*.csv"}
              topic: {columns: {n: int}, kafka: {brokers: b, topic: t}}
            tables:
              pushed: {from: pushed}
              late: {from: late}
              unread: {from: unread}
              topic: {from: topic}
            """, Map.of()));

    private final CompletableFuture<Map<String, Long>> committed = new CompletableFuture<>();

    @Test
    void theJournalSaysHowFarEachSourceThatPassesTheGatewayIs(@TempDir Path folder) throws Exception {
        try (var disk = LocalDisk.lock(folder);
                GatewayRelay relay =
                        GatewayRelay.start(new ProgressJournal(), disk, LogLimits.DEFAULT, block -> Optional.empty());
                GatewayProgress progress = new GatewayProgress(PLAN)) {
            ProgressListener listener = progress.listener();
            long anHourAgo = listener.nowNanos() - TimeUnit.HOURS.toNanos(1);
            listener.connected("agent", false).accept(new SourceProgress("late", OptionalLong.of(anHourAgo), ""));

            progress.start(relay::recordProgress);

            Map<String, Long> through = committed.get(1, TimeUnit.MINUTES);
            assertThat(through).containsOnlyKeys("pushed", "late");
            assertThat(TimeUnit.MICROSECONDS.toMinutes(through.get("pushed") - through.get("late")))
                    .isBetween(60L, 61L);
        }
    }

    private final class ProgressJournal implements BlockJournal {
        private final Map<String, Long> appended = new HashMap<>();

        @Override
        public Map<String, Bookmark> senders() {
            return Map.of();
        }

        @Override
        public void append(byte[] block) {
            appended.putAll(ProgressBlocks.read(BlockCodec.readHeader(new ByteReader(block))));
        }

        @Override
        public void commit(Map<String, Bookmark> moved) {
            committed.complete(Map.copyOf(appended));
        }
    }
}
