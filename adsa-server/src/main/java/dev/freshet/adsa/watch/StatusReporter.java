package dev.freshet.adsa.watch;

import static dev.freshet.adsa.watch.ReadingInterval.seconds;

import dev.freshet.adsa.alerts.WebhookAlert;
import dev.freshet.adsa.log.LogStatus;
import dev.freshet.adsa.updates.UpdateStatus;
import dev.freshet.engine.flow.FlowStatistics;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns counters into a {@link StatusReport}. */
final class StatusReporter {
    /** Below this share of the time, nothing deserves to be called a bottleneck. */
    private static final double IDLE = 0.005;

    private final ReadingInterval interval;
    private final CounterReading now;
    private final Plan plan;
    private final LagJudge lateness;
    private final Map<String, List<String>> viewInputs;

    StatusReporter(ReadingInterval interval, Map<String, List<String>> viewInputs) {
        this.viewInputs = viewInputs;
        this.interval = interval;
        this.now = interval.now();
        this.plan = now.plan();
        this.lateness = new LagJudge(now);
    }

    StatusReport report(Instant started) {
        List<StatusReport.Step> steps =
                IntStream.range(0, plan.nodes().size()).mapToObj(this::step).toList();
        List<StatusReport.Group> groups =
                now.status().groups().stream().map(this::group).toList();
        List<StatusReport.Table> tables =
                plan.tables().stream().map(this::table).toList();
        HealthVerdict verdict = HealthVerdict.of(now);
        return new StatusReport(
                StatusReport.VERSION,
                plan.pipeline().name(),
                now.time().toEpochMilli(),
                started.toEpochMilli(),
                verdict.state(),
                verdict.reason(),
                tables.stream()
                        .mapToDouble(StatusReport.Table::stalenessSeconds)
                        .max()
                        .orElse(0),
                interval.freshnessSeconds(
                        groups.stream().map(StatusReport.Group::name).toList()),
                steps.stream()
                        .filter(step -> step.from().isEmpty())
                        .mapToDouble(StatusReport.Step::inPerSecond)
                        .sum(),
                bottleneck(steps, groups),
                interval.backlog(),
                lastError(verdict),
                now.status().updates().sources().stream().map(this::source).toList(),
                steps,
                groups,
                tables,
                now.status().updates().views().stream().map(this::view).toList(),
                now.status().updates().tracks().stream()
                        .map(StatusReporter::track)
                        .toList(),
                now.log().senders().stream().map(StatusReporter::sender).toList(),
                now.log().knownSenders(),
                IntStream.range(0, now.alerts().size()).mapToObj(this::alert).toList(),
                now.outcomes().rejectsByStep(),
                now.outcomes().rejects());
    }

    /** A view or a webhook that is failing now is newer than any trouble that the groups are past. */
    private StatusReport.@Nullable Trouble lastError(HealthVerdict verdict) {
        return verdict.state().equals(HealthVerdict.DEGRADED) || verdict.isAboutFullOutbox()
                ? new StatusReport.Trouble(now.time().toEpochMilli(), verdict.reason())
                : now.outcomes().lastError().orElse(null);
    }

    private StatusReport.Source source(UpdateStatus.Source source) {
        HealthVerdict verdict = lateness.of(source);
        return new StatusReport.Source(source.name(), verdict.state(), verdict.reason(), seconds(source.lag()));
    }

    private StatusReport.Step step(int index) {
        PlanNode node = plan.nodes().get(index);
        FlowStatistics.Step counts = ReadingInterval.step(now, index);
        return new StatusReport.Step(
                node.name(),
                node.kind(),
                node.inputs().stream().map(edge -> edge.from().name()).toList(),
                interval.perSecond(index, FlowStatistics.Step::rowsIn),
                interval.perSecond(index, FlowStatistics.Step::rowsOut),
                counts.rowsOut(),
                counts.waitingRows(),
                Math.min(1, interval.perSecond(index, step -> seconds(step.busy()))));
    }

    private StatusReport.Group group(StagingStatus.Group group) {
        String name = group.name();
        HealthVerdict verdict = lateness.of(group);
        return new StatusReport.Group(
                name,
                verdict.state(),
                verdict.reason(),
                now.status().backlog(group),
                interval.perSecond(reading -> reading.outcomes().of(name).count()),
                interval.perSecond(reading -> reading.outcomes().of(name).rows()),
                interval.freshnessSeconds(List.of(name)),
                Math.min(
                        1,
                        interval.perSecond(reading ->
                                seconds(reading.status().updates().group(name).busy()))));
    }

    private StatusReport.Table table(Plan.Table table) {
        String name = table.spec().name();
        UpdateStatus.Staleness staleness = now.status().updates().tables().stream()
                .filter(status -> status.name().equals(name))
                .map(UpdateStatus.Table::staleness)
                .findAny()
                .orElseThrow();
        return new StatusReport.Table(
                name,
                table.from().name(),
                table.spec().group(),
                seconds(staleness.age()),
                staleness.complete(),
                staleness.waitsFor().orElse(null));
    }

    private StatusReport.View view(UpdateStatus.View view) {
        HealthVerdict verdict = lateness.of(view);
        return new StatusReport.View(
                view.name(),
                viewInputs.getOrDefault(view.name(), List.of()),
                verdict.state(),
                verdict.reason(),
                view.staleness().map(staleness -> seconds(staleness.age())).orElse(null),
                view.staleness().map(UpdateStatus.Staleness::complete).orElse(true),
                view.staleness().flatMap(UpdateStatus.Staleness::waitsFor).orElse(null),
                seconds(view.cost()));
    }

    private static StatusReport.Track track(UpdateStatus.Track track) {
        return new StatusReport.Track(
                track.number(),
                track.tasks(),
                seconds(track.longestJob()),
                seconds(track.shortestPeriod()),
                track.utilisation());
    }

    private StatusReport.Webhook alert(int index) {
        WebhookAlert.Status alert = now.alerts().get(index);
        return new StatusReport.Webhook(
                alert.name(),
                plan.alerts().get(index).from().name(),
                alert.waiting(),
                alert.delivered(),
                alert.dropped(),
                alert.error());
    }

    private static StatusReport.Sender sender(LogStatus.SenderStatus sender) {
        Duration idle = sender.idle();
        return new StatusReport.Sender(
                sender.name(),
                sender.connected(),
                sender.stagedBlocks(),
                sender.stagedBlocks() - sender.loadedBlocks(),
                seconds(sender.lag()),
                idle == null ? null : seconds(idle));
    }

    /** A group that cannot commit holds rows up more than anything that works. */
    private static @Nullable String bottleneck(List<StatusReport.Step> steps, List<StatusReport.Group> groups) {
        Map<String, Double> shares = new LinkedHashMap<>();
        steps.forEach(step -> shares.put("step " + step.name(), step.busy()));
        for (StatusReport.Group group : groups) {
            boolean commits =
                    List.of(HealthVerdict.RUNNING, HealthVerdict.BEHIND).contains(group.state());
            shares.put("group " + group.name(), commits ? group.busy() : Double.POSITIVE_INFINITY);
        }
        return shares.entrySet().stream()
                .filter(share -> share.getValue() >= IDLE)
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(null);
    }
}
