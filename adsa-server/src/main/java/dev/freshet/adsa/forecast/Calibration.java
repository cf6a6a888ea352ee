package dev.freshet.adsa.forecast;

import dev.freshet.engine.plan.Plan;
import dev.freshet.queueing.flow.EtlQueue;
import dev.freshet.queueing.flow.Flow;
import dev.freshet.queueing.flow.Forecast;
import dev.freshet.queueing.flow.QueueId;
import dev.freshet.queueing.flow.Workers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Fits the parameters that nothing measures directly, from what the others leave unexplained at the measured rate. */
final class Calibration {
    /** A longer wait for a worker is back-pressure, which the model explains by the queue that causes it. */
    private static final double LONGEST_HAND_OFF_SECONDS = 0.001;

    private static final double GREATEST_UNEVENNESS = 4;
    private static final int BISECTIONS = 12;

    private final Tallies measured;
    private final Model bare;
    private final Flow flow;
    private final Forecast forecast;

    private Calibration(Plan plan, Tallies measured) {
        this.measured = measured;
        this.bare = new Model(
                measured,
                Senders.of(measured),
                Stage.of(plan).stream()
                        .map(stage -> FittedStep.of(stage, measured))
                        .toList(),
                new Workers(plan.pipeline().engine().workers(), 0),
                plan.pipeline().groups().stream()
                        .map(group -> FittedGroup.of(group, measured))
                        .toList(),
                new Model.Delays(0, 0));
        this.flow = bare.at(1);
        this.forecast = Forecast.of(flow);
    }

    static Model of(Plan plan, Tallies measured) {
        Calibration calibration = new Calibration(plan, measured);
        return measured.showBacklog() ? calibration.bare : calibration.model();
    }

    private Model model() {
        Model.Delays delays = new Model.Delays(
                unexplained(
                        Figure.AT_SENDER, QueueId.batcher(flow.sources().get(0).name())),
                unexplained(Figure.IN_LOG, QueueId.LOG));
        Workers workers = new Workers(bare.workers().count(), handOffSeconds());
        List<FittedGroup> groups = bare.groups().stream().map(this::uneven).toList();
        return new Model(measured, bare.senders(), bare.steps(), workers, groups, delays);
    }

    private double unexplained(Figure figure, QueueId queue) {
        return Math.max(0, measured.of(figure).weightedY() - seconds(forecast, queue));
    }

    /**
     * Slow commits come in runs, which lengthens the wait by more than their variance says. So a group's unevenness is
     * taken to be that of independent commits which would give the wait that was measured.
     */
    private FittedGroup uneven(FittedGroup group) {
        String name = group.spec().name();
        double wanted = measured.of(Figure.IN_LOADER, name).weightedY();
        double below = 0;
        double above = GREATEST_UNEVENNESS;
        for (int i = 0; i < BISECTIONS; i++) {
            double middle = (below + above) / 2;
            Flow tried = new Flow(
                    flow.sources(),
                    flow.log(),
                    flow.steps(),
                    flow.workers(),
                    List.of(group.with(middle).at(1, 1)),
                    0);
            if (seconds(Forecast.of(tried), QueueId.group(name)) < wanted) {
                below = middle;
            } else {
                above = middle;
            }
        }
        return group.with(below);
    }

    /** The time in the engine that work and queueing do not explain, spread over the steps on the way. */
    private double handOffSeconds() {
        Map<String, Double> seconds = new HashMap<>();
        Map<String, Double> hops = new HashMap<>();
        for (EtlQueue step : flow.steps()) {
            seconds.put(step.name(), seconds(forecast, QueueId.step(step.name())) + greatest(seconds, step));
            hops.put(step.name(), 1 + greatest(hops, step));
        }
        double unexplained = 0;
        double allHops = 0;
        for (FittedGroup group : bare.groups()) {
            String name = group.spec().name();
            unexplained +=
                    measured.of(Figure.IN_ENGINE, name).weightedY() - seconds.getOrDefault(Stage.outletOf(name), 0.0);
            allHops += hops.getOrDefault(Stage.outletOf(name), 0.0);
        }
        return Math.max(0, Math.min(LONGEST_HAND_OFF_SECONDS, unexplained / allHops));
    }

    private static double seconds(Forecast forecast, QueueId queue) {
        return forecast.queue(queue).refined().meanSeconds();
    }

    private static double greatest(Map<String, Double> values, EtlQueue step) {
        return step.inputs().stream()
                .mapToDouble(input -> values.getOrDefault(input.from(), 0.0))
                .max()
                .orElseThrow();
    }
}
