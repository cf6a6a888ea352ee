package dev.freshet.experiments.forecast;

import dev.freshet.engine.plan.Plan;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.pipeline.sections.Pipeline;
import java.util.Locale;
import java.util.Map;

/** The four flows, each a file in {@code experiments/pipelines/forecast}. */
enum FlowShape {
    TRANSFER,
    SUM,
    FORK,
    JOIN;

    Plan plan() {
        return Plan.of(Pipeline.read(Workspace.checkout("experiments/pipelines/forecast/" + this + ".yaml"), Map.of()));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
