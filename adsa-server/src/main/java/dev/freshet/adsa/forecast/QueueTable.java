package dev.freshet.adsa.forecast;

import dev.freshet.adsa.forecast.Prediction.Queue;
import dev.freshet.adsa.forecast.Prediction.Stay;
import dev.freshet.adsa.meter.MeterTallies;
import dev.freshet.adsa.meter.MeteredStage;
import dev.freshet.adsa.meter.TalliedFigure;
import dev.freshet.engine.flow.RegressionSums;
import dev.freshet.queueing.flow.CommitGroup;
import dev.freshet.queueing.flow.Flow;
import dev.freshet.queueing.flow.Forecast;
import dev.freshet.queueing.flow.QueueId;
import dev.freshet.queueing.flow.Residence;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Sets what was measured at each queue beside what the two models say of it. */
final class QueueTable {
    private final MeterTallies measured;
    private final Flow flow;
    private final Forecast forecast;
    private final List<Queue> queues = new ArrayList<>();

    QueueTable(FittedModel model, double scale, Flow flow, Forecast forecast) {
        this.measured = model.measured();
        this.flow = flow;
        this.forecast = forecast;
        FittedModel.Delays delays = model.delaysAt(scale);
        addSenders(delays.transitSeconds());
        add("log", QueueId.LOG, timed(measured.of(TalliedFigure.IN_LOG)), delays.pauseSeconds());
        for (FittedStep step : model.steps()) {
            add("step", QueueId.step(step.stage().name()), atStep(step.stage().name()), 0);
        }
        for (CommitGroup group : flow.groups()) {
            add("group", QueueId.group(group.name()), timed(measured.of(TalliedFigure.IN_LOADER, group.name())), 0);
        }
    }

    List<Queue> queues() {
        return List.copyOf(queues);
    }

    List<Prediction.Group> groups() {
        return flow.groups().stream()
                .filter(group -> measured.of(TalliedFigure.AGE, group.name()).count() > 0)
                .map(group -> new Prediction.Group(
                        group.name(),
                        measured.of(TalliedFigure.AGE, group.name()).weightedY(),
                        Prediction.bounded(forecast.freshnessSeconds(group))))
                .toList();
    }

    Queue total(double load) {
        return new Queue(
                "total",
                "all queues",
                flow.rowsPerSecond(),
                load,
                Stay.of(measured.meanAgeSeconds(), rows(Queue::measured, 0)),
                Stay.of(forecast.jackson().meanSeconds(), rows(Queue::jackson, Double.POSITIVE_INFINITY)),
                Stay.of(forecast.refined().meanSeconds(), rows(Queue::refined, Double.POSITIVE_INFINITY)));
    }

    /** The batcher, the spool and the network, which the staging area cannot tell apart. */
    private void addSenders(double transitSeconds) {
        Residence batching =
                forecast.queue(QueueId.batcher(flow.sources().get(0).name())).refined();
        double seconds = batching.meanSeconds() + transitSeconds;
        Stay modelled = Stay.of(seconds, seconds * flow.rowsPerSecond());
        double age = measured.of(TalliedFigure.AT_SENDER).weightedY();
        Stay seen = FittedSenders.areTimed(measured) ? Stay.of(age, age * measured.rowsPerSecond()) : Stay.UNKNOWN;
        queues.add(new Queue("sender", "senders", flow.rowsPerSecond(), 0, seen, modelled, modelled));
    }

    private void add(String kind, QueueId id, Stay seen, double delaySeconds) {
        Forecast.Queue queue = forecast.queue(id);
        queues.add(new Queue(
                kind,
                id.name(),
                queue.rowsPerSecond(),
                queue.load(),
                seen,
                stay(queue.jackson(), queue.rowsPerSecond(), delaySeconds),
                stay(queue.refined(), queue.rowsPerSecond(), delaySeconds)));
    }

    private Stay atStep(String name) {
        RegressionSums work = measured.of(TalliedFigure.WORK, name);
        // The intake's queue is the log, so only the rows that it works on are at it.
        double rowSeconds = name.equals(MeteredStage.INTAKE)
                ? work.sumXy()
                : measured.of(TalliedFigure.AT_STEP, name).sumY();
        return Stay.of(work.sumX() == 0 ? 0 : rowSeconds / work.sumX(), rowSeconds / measured.seconds());
    }

    private Stay timed(RegressionSums blocks) {
        return Stay.of(blocks.weightedY(), blocks.sumXy() / measured.seconds());
    }

    private double rows(Function<Queue, Stay> column, double whereNull) {
        return queues.stream()
                .map(column)
                .mapToDouble(stay -> stay.rows() == null ? whereNull : stay.rows())
                .sum();
    }

    private static Stay stay(Residence residence, double rowsPerSecond, double delaySeconds) {
        return Stay.of(residence.meanSeconds() + delaySeconds, residence.meanRows() + rowsPerSecond * delaySeconds);
    }
}
