package dev.freshet.adsa.watch;

import static dev.freshet.adsa.watch.ReadingInterval.seconds;

import dev.freshet.adsa.alerts.WebhookAlert;
import dev.freshet.adsa.log.LogStatus;
import dev.freshet.adsa.updates.UpdateStatus;
import dev.freshet.engine.flow.FlowStatistics;
import dev.freshet.transport.http.HttpReply;
import dev.freshet.warehouse.load.LoadStatus;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.Collector;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.List;
import java.util.stream.Stream;

/**
 * {@code /metrics}, in Prometheus' text format. The counting is done elsewhere, so each scrape fills a registry of its
 * own from one reading, and its figures agree with each other.
 */
final class PrometheusMetrics {
    /** Those of a group, and of a view. */
    private static final List<String> JOB_STATES = Stream.concat(
                    Stream.of(LoadStatus.State.values()).map(HealthVerdict::spelling), Stream.of(HealthVerdict.BEHIND))
            .toList();

    private static final List<String> SOURCE_STATES = List.of(HealthVerdict.RUNNING, HealthVerdict.STALE);

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    private PrometheusMetrics() {}

    static HttpReply of(CounterReading reading) {
        PrometheusMetrics metrics = new PrometheusMetrics();
        try {
            metrics.add(reading);
            return HttpReply.text(200, "text/plain; version=0.0.4", metrics.registry.scrape());
        } finally {
            metrics.registry.close();
        }
    }

    private void add(CounterReading reading) {
        StagingStatus status = reading.status();
        FlowStatistics flow = status.flow();
        gauge("log.position", "The newest durable entry of the log", Tags.empty(), status.stagedPosition());
        gauge("queue.bytes", "What all queues hold", Tags.empty(), flow.queueBytes());
        gauge("queue.peak.bytes", "The most that all queues have held", Tags.empty(), flow.peakQueueBytes());
        add(reading.log());
        LagJudge lateness = new LagJudge(reading);
        add(status.updates(), lateness);
        status.updates().sources().forEach(source -> add(source, lateness.of(source)));
        flow.steps().forEach(this::add);
        reading.alerts().forEach(this::add);
        for (StagingStatus.Group group : status.groups()) {
            add(group, reading, lateness.of(group));
        }
        addFreshness(reading);
        // A series that first shows at 1 hides that first increase from rate().
        reading.plan().nodes().forEach(node -> addRejects(node.name(), 0));
        reading.outcomes().rejectsByStep().forEach(this::addRejects);
    }

    private void add(LogStatus log) {
        gauge("log.size.bytes", "What the log holds", Tags.empty(), log.bytes());
        gauge("log.room.bytes", "What more would fit both log.max_size and the disk", Tags.empty(), log.roomBytes());
        gauge("log.lag.seconds", "The wait of the oldest block that is not loaded", Tags.empty(), seconds(log.lag()));
        counter("log.appended.bytes", "What senders have added to the log", Tags.empty(), log.appendedBytes());
        for (LogStatus.SenderStatus sender : log.senders()) {
            // Each file is a sender, and would leave a series behind for good.
            if (sender.connected() || !sender.lag().isZero()) {
                Tags tags = Tags.of("sender", sender.name());
                gauge("sender.connected", "1 while the sender is connected", tags, sender.connected() ? 1 : 0);
                gauge("sender.lag.seconds", "The wait of its oldest block not loaded", tags, seconds(sender.lag()));
            }
        }
    }

    private void add(UpdateStatus updates, LagJudge lateness) {
        for (UpdateStatus.Table table : updates.tables()) {
            Tags tags = Tags.of("table", table.name());
            gauge(
                    "table.staleness.seconds",
                    "How far the table is behind its sources",
                    tags,
                    seconds(table.staleness().age()));
        }
        for (UpdateStatus.View view : updates.views()) {
            Tags tags = Tags.of("view", view.name());
            view.staleness()
                    .ifPresent(staleness -> gauge(
                            "view.staleness.seconds",
                            "How far the view is behind its sources",
                            tags,
                            seconds(staleness.age())));
            addState("view", tags, JOB_STATES, lateness.of(view).state());
        }
        for (UpdateStatus.Track track : updates.tracks()) {
            Tags tags = Tags.of("track", String.valueOf(track.number()));
            gauge("track.busy.ratio", "The share of recent time in which it worked", tags, track.utilisation());
        }
    }

    private void add(UpdateStatus.Source source, HealthVerdict verdict) {
        Tags tags = Tags.of("source", source.name());
        gauge("source.lag.seconds", "All that the source committed longer ago is staged", tags, seconds(source.lag()));
        addState("source", tags, SOURCE_STATES, verdict.state());
    }

    private void add(StagingStatus.Group group, CounterReading reading, HealthVerdict verdict) {
        Tags tags = Tags.of("group", group.name());
        long backlog = reading.status().backlog(group);
        long rows = reading.outcomes().of(group.name()).rows();
        UpdateStatus.Group figures = reading.status().updates().group(group.name());
        gauge("group.position", "The log entry through which the warehouse has the group", tags, group.position());
        gauge("group.backlog.entries", "Log entries that the warehouse does not have yet", tags, backlog);
        gauge("group.lag.seconds", "The wait of the oldest log entry that it lacks", tags, seconds(figures.lag()));
        counter("group.loaded.rows", "Rows added or taken back by the group's commits", tags, rows);
        counter("group.busy.seconds", "Time in commits of rows, ended or not", tags, seconds(figures.busy()));
        addState("group", tags, JOB_STATES, verdict.state());
    }

    private void add(FlowStatistics.Step step) {
        Tags tags = Tags.of("step", step.name());
        counter("step.input.rows", "Rows that the step has taken", tags, step.rowsIn());
        counter("step.output.rows", "Rows that the step has put out", tags, step.rowsOut());
        counter("step.busy.seconds", "Time that the step has worked", tags, seconds(step.busy()));
        gauge("step.waiting.rows", "Rows in the step's queues", tags, step.waitingRows());
    }

    private void add(WebhookAlert.Status alert) {
        Tags tags = Tags.of("alert", alert.name());
        gauge("alert.waiting.rows", "Alerts in the outbox", tags, alert.waiting());
        counter("alert.posted.rows", "Alerts that the webhook has taken", tags, alert.delivered());
        counter("alert.dropped.rows", "Alerts that found the outbox full", tags, alert.dropped());
        counter("alert.failures", "Attempts that the webhook did not take", tags, alert.failures());
    }

    private void addRejects(String step, long rows) {
        counter("step.rejected.rows", "Rows that the step has rejected", Tags.of("step", step), rows);
    }

    private void addState(String subject, Tags tags, List<String> states, String present) {
        for (String state : states) {
            gauge(
                    subject + ".state",
                    "1 for the state that the " + subject + " is in",
                    tags.and("state", state),
                    state.equals(present) ? 1 : 0);
        }
    }

    /** Micrometer can only build a histogram from single events, so this one goes to the registry beneath it. */
    private void addFreshness(CounterReading reading) {
        HistogramSnapshot.Builder histogram = HistogramSnapshot.builder()
                .name("freshet_commit_freshness_seconds")
                .help("From the staging of a commit's oldest row to the commit's end");
        for (StagingStatus.Group group : reading.status().groups()) {
            CommitTotals commits = reading.outcomes().of(group.name());
            histogram.dataPoint(HistogramSnapshot.HistogramDataPointSnapshot.builder()
                    .labels(Labels.of("group", group.name()))
                    .classicHistogramBuckets(
                            ClassicHistogramBuckets.of(CommitTotals.BOUNDS_SECONDS, commits.byFreshness()))
                    .sum(commits.freshnessSeconds())
                    .build());
        }
        registry.getPrometheusRegistry().register((Collector) histogram::build);
    }

    private void gauge(String name, String description, Tags tags, Number value) {
        Gauge.builder("freshet." + name, () -> value)
                .description(description)
                .tags(tags)
                .register(registry);
    }

    private void counter(String name, String description, Tags tags, Number value) {
        Counter.builder("freshet." + name)
                .description(description)
                .tags(tags)
                .register(registry)
                .increment(value.doubleValue());
    }
}
