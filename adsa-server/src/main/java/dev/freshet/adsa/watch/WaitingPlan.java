package dev.freshet.adsa.watch;

import dev.freshet.adsa.log.StagingLog;
import dev.freshet.adsa.updates.UpdateStatus;
import dev.freshet.engine.flow.FlowStatistics;
import dev.freshet.engine.flow.driver.RowWatcher;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.records.spec.GroupSpec;
import dev.freshet.warehouse.load.LoadStatus;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the node shows of a plan whose runtime waits for the warehouse: every group is in that trouble, and no table is
 * known to be fresh.
 *
 * @param loadedPosition a position that the warehouse is known to have reached
 * @param sinceNanos when the wait began
 */
public record WaitingPlan(Plan plan, StagingLog log, LoadStatus trouble, long loadedPosition, long sinceNanos)
        implements MonitoredPlan {
    @Override
    public StagingStatus status() {
        Duration waited = Duration.ofNanos(System.nanoTime() - sinceNanos);
        List<String> groups =
                plan.pipeline().groups().stream().map(GroupSpec::name).toList();
        List<FlowStatistics.Step> steps = Stream.concat(
                        Stream.of("intake"), plan.nodes().stream().map(PlanNode::name))
                .map(name -> new FlowStatistics.Step(name, 0, 0, 0, Duration.ZERO))
                .toList();
        UpdateStatus.Staleness unknown = new UpdateStatus.Staleness(waited, false, Optional.empty());
        return new StagingStatus(
                log.lastPosition(),
                groups.stream()
                        .map(group -> new StagingStatus.Group(group, loadedPosition, trouble))
                        .toList(),
                new FlowStatistics(0, 0, 0, 0, steps),
                new UpdateStatus(
                        List.of(),
                        groups.stream()
                                .map(group -> new UpdateStatus.Group(group, waited, Duration.ZERO))
                                .toList(),
                        plan.tableSpecs().stream()
                                .map(table -> new UpdateStatus.Table(table.name(), table.group(), unknown))
                                .toList(),
                        plan.viewSpecs().stream()
                                .map(view -> new UpdateStatus.View(
                                        view.name(), Optional.empty(), trouble, Duration.ZERO, Duration.ZERO))
                                .toList(),
                        List.of()));
    }

    @Override
    public CounterReading read() {
        LoadOutcomes outcomes = new LoadOutcomes(InstantSource.system());
        outcomes.troubled(trouble.error());
        return new CounterReading(
                Instant.now(), System.nanoTime(), plan, status(), log.status(), outcomes.totals(), List.of());
    }

    /** No row moves, so there is nothing to show. */
    @Override
    public Runnable watch(PlanNode node, RowWatcher watcher) {
        return () -> {};
    }
}
