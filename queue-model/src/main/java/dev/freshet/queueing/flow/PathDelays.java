package dev.freshet.queueing.flow;

import dev.freshet.queueing.internal.Require;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Follows each source's rows through one model's delays, and turns times into rows by Little's law. */
final class PathDelays {
    private final FlowTraffic traffic;
    private final Map<QueueId, Double> rowsPresent = new LinkedHashMap<>();
    private final Map<QueueId, Double> committedAgePerSecond = new HashMap<>();
    private double loadedRowsPerSecond;
    private double loadedAgePerSecond;

    PathDelays(FlowTraffic traffic, DelayModel delays) {
        this.traffic = traffic;
        traffic.flow().sources().forEach(source -> follow(source, delays));
    }

    Residence at(QueueId queue) {
        double rows = rowsPresent.getOrDefault(queue, 0.0);
        return new Residence(rows == 0 ? 0 : rows / traffic.into(queue).rowsPerSecond(), rows);
    }

    /** The mean age of one group's rows at their commit. */
    double ageAt(QueueId group) {
        double age = committedAgePerSecond.getOrDefault(group, 0.0);
        return age == 0 ? 0 : age / traffic.into(group).rowsPerSecond();
    }

    /** The mean age of a row at its commit, and the rows in all queues. */
    Residence overall() {
        Require.that(loadedRowsPerSecond > 0, "no row ever reaches a commit group; check the rates and gains");
        double rows =
                rowsPresent.values().stream().mapToDouble(Double::doubleValue).sum();
        return new Residence(loadedAgePerSecond / loadedRowsPerSecond, rows);
    }

    private void follow(Source source, DelayModel delays) {
        Flow flow = traffic.flow();
        double staged = stay(
                        QueueId.batcher(source.name()),
                        source,
                        traffic.batches(source).meanWaitSeconds())
                + stay(QueueId.spool(source.name()), source, delays.spoolSeconds(source))
                + flow.fixedDelaySeconds()
                + stay(QueueId.LOG, source, delays.logSeconds());
        Map<String, Double> sinceStaged = new HashMap<>();
        for (EtlQueue step : flow.steps()) {
            double seconds = stay(QueueId.step(step.name()), source, delays.stepSeconds(step, source));
            sinceStaged.put(step.name(), RefinedDelays.greatest(sinceStaged, step.inputs()) + seconds);
        }
        for (CommitGroup group : flow.groups()) {
            QueueId queue = QueueId.group(group.name());
            double rate = traffic.into(queue, source).rowsPerSecond();
            if (rate > 0) {
                double complete = staged + RefinedDelays.greatest(sinceStaged, group.inputs());
                double age = complete + stay(queue, source, delays.groupSeconds(group));
                committedAgePerSecond.merge(queue, rate * age, Double::sum);
                loadedAgePerSecond += rate * age;
                loadedRowsPerSecond += rate;
            }
        }
    }

    private double stay(QueueId queue, Source source, double seconds) {
        double rate = traffic.into(queue, source).rowsPerSecond();
        if (rate > 0) {
            rowsPresent.merge(queue, rate * seconds, Double::sum);
        }
        return seconds;
    }
}
