package dev.freshet.experiments.scheduling;

import dev.freshet.engine.plan.Plan;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.pipeline.sections.Pipeline;
import java.util.Locale;
import java.util.Map;

/** The six shapes of ETL workflow in section 5.3.2 of Karagiannis's thesis. Their sources are TPC-H tables. */
enum WorkflowShape {
    LINE,
    WISHBONE,
    PRIMARY_FLOW,
    BUTTERFLY,
    TREE,
    FORK;

    Plan plan(double selectivity) {
        return Plan.of(Pipeline.read(
                Workspace.checkout("experiments/pipelines/" + this + ".yaml"),
                Map.of("SELECTIVITY", Double.toString(selectivity))));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
