package dev.freshet.adsa.http;

import dev.freshet.adsa.StagingStatus;
import dev.freshet.engine.flow.FlowStatistics;
import dev.freshet.warehouse.load.LoadStatus;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;

/**
 * {@code /metrics}, in Prometheus' text format. The scheduler does the counting, so each scrape fills a registry of its
 * own from one status, and its figures agree with each other.
 */
final class Metrics {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    private Metrics() {}

    static Reply of(StagingStatus status) {
        Metrics metrics = new Metrics();
        try {
            metrics.add(status);
            return Reply.text(200, "text/plain; version=0.0.4", metrics.registry.scrape());
        } finally {
            metrics.registry.close();
        }
    }

    private void add(StagingStatus status) {
        FlowStatistics flow = status.flow();
        gauge("log.position", "The newest durable entry of the log", Tags.empty(), status.stagedPosition());
        gauge("queue.bytes", "What all queues hold", Tags.empty(), flow.queueBytes());
        gauge("queue.peak.bytes", "The most that all queues have held", Tags.empty(), flow.peakQueueBytes());
        status.groups().forEach(group -> add(group, status.backlog(group)));
        flow.steps().forEach(this::add);
    }

    private void add(StagingStatus.Group group, long backlog) {
        Tags tags = Tags.of("group", group.name());
        gauge("group.position", "The log entry through which the warehouse has the group", tags, group.position());
        gauge("group.backlog.entries", "Log entries that the warehouse does not have yet", tags, backlog);
        for (LoadStatus.State state : LoadStatus.State.values()) {
            gauge(
                    "group.state",
                    "1 for the state that the group is in",
                    tags.and("state", Health.spelling(state)),
                    state == group.status().state() ? 1 : 0);
        }
    }

    private void add(FlowStatistics.Step step) {
        Tags tags = Tags.of("step", step.name());
        counter("step.input.rows", "Rows that the step has taken", tags).increment((double) step.rowsIn());
        counter("step.output.rows", "Rows that the step has put out", tags).increment((double) step.rowsOut());
        counter("step.busy.seconds", "Time that the step has worked", tags)
                .increment(step.busy().toNanos() / 1e9);
        gauge("step.waiting.rows", "Rows in the step's queues", tags, step.waitingRows());
    }

    private void gauge(String name, String description, Tags tags, long value) {
        Gauge.builder("freshet." + name, () -> value)
                .description(description)
                .tags(tags)
                .register(registry);
    }

    private Counter counter(String name, String description, Tags tags) {
        return Counter.builder("freshet." + name)
                .description(description)
                .tags(tags)
                .register(registry);
    }
}
