package dev.freshet.adsa.updates;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.adsa.ingest.ProgressListener.Reports;
import dev.freshet.adsa.updates.SourceTracker.Reach;
import dev.freshet.engine.plan.Plan;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.records.wire.SourceProgress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourceTrackerTest {
    private static final long HOUR_NANOS = Duration.ofHours(1).toNanos();
    private static final Plan PLAN = Plan.of(Pipeline.parse(Path.of("shop.yaml"), """
            name: shop
            sources:
              sales: {columns: {item: int}}
              items: {tail: "*.csv", key: [id], columns: {id: int, name: text}}
            steps:
              named: {from: sales, lookup: {in: items, match: {item: id}, take: [name]}}
            tables:
              sale: {from: sales}
              named_sale: {from: named}
            """, Map.of()));

    private final SchedulerClock timeline = new SchedulerClock();
    private final SourceTracker tracker = new SourceTracker(PLAN, timeline, List.of());
    private final Reports agent = tracker.connected("agent", false);

    @Test
    void aTableGainsASourcesProgressOnlyOnceItHasLoadedWhatWasStagedByThen() {
        long copying = timeline.nowNanos();
        report(agent, "items", -HOUR_NANOS);
        long catchingUp = timeline.nowNanos();
        report(agent, "items", catchingUp);

        assertThat(tracker.reach("named_sale", copying).complete()).isFalse();
        assertThat(tracker.reach("named_sale", catchingUp))
                .isEqualTo(new Reach(-HOUR_NANOS, true, Optional.of("items")));
        assertThat(tracker.reach("named_sale", timeline.nowNanos()).nanos()).isEqualTo(catchingUp);
        assertThat(tracker.reach("sale", copying)).isEqualTo(new Reach(copying, true, Optional.empty()));
    }

    @Test
    void aMomentInTheFutureCountsAsThePresent() {
        report(agent, "items", Long.MAX_VALUE);

        assertThat(tracker.reach("named_sale", 2 * HOUR_NANOS).nanos()).isLessThanOrEqualTo(timeline.nowNanos());
    }

    @Test
    void anAgentsLastWordOutlastsItsConnection() {
        agent.accept(new SourceProgress("items", OptionalLong.empty(), "the binlog was purged"));
        agent.disconnected();

        assertThat(tracker.status())
                .extracting(UpdateStatus.Source::stall)
                .containsExactly("its agent has gone, and said last: the binlog was purged");
    }

    @Test
    void theOldestBacklogCountsWhileItsSenderIsConnected() {
        Reports slow = tracker.connected("slow", true);
        report(slow, "sales", -2 * HOUR_NANOS);
        report(tracker.connected("quick", true), "sales", -HOUR_NANOS);
        assertThat(tracker.reach("sale", 0)).isEqualTo(new Reach(-2 * HOUR_NANOS, true, Optional.of("sales")));

        slow.disconnected();
        assertThat(tracker.reach("sale", 0).nanos()).isEqualTo(-HOUR_NANOS);
        assertThat(tracker.status().get(0).stall()).isEqualTo("rows wait in the spool of sender \"quick\"");
    }

    @Test
    void aRestartTellsWhatWasLoadedFromWhatWasOnlyStaged(@TempDir Path folder) throws IOException {
        report(agent, "items", -5 * HOUR_NANOS);
        long loaded = timeline.nowNanos();
        report(agent, "items", -HOUR_NANOS);
        ProgressFile file = new ProgressFile(folder, "this log");
        file.write(tracker.toEntries(loaded));

        SourceTracker restarted = new SourceTracker(PLAN, timeline, file.read());
        assertThat(restarted.reach("named_sale", loaded).nanos()).isLessThan(-4 * HOUR_NANOS);
        assertThat(restarted.reach("named_sale", timeline.nowNanos()).nanos())
                .isBetween(-2 * HOUR_NANOS, -HOUR_NANOS / 2);

        assertThat(new ProgressFile(folder, "another log").read()).isEmpty();
        Files.writeString(folder.resolve("progress"), "damaged");
        assertThat(file.read()).isEmpty();
    }

    private static void report(Reports connection, String source, long throughNanos) {
        connection.accept(new SourceProgress(source, OptionalLong.of(throughNanos), ""));
    }
}
