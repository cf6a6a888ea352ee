package dev.freshet.engine.operators;

import dev.freshet.engine.operators.aggregate.Aggregate;
import dev.freshet.engine.operators.aggregate.Distinct;
import dev.freshet.engine.operators.aggregate.Pivot;
import dev.freshet.engine.operators.dimension.Dimension;
import dev.freshet.engine.operators.dimension.ForeignKey;
import dev.freshet.engine.operators.dimension.Lookup;
import dev.freshet.engine.operators.join.Join;
import dev.freshet.engine.step.StepKind;
import java.util.List;

/** The kinds of step that Freshet comes with. */
public final class BuiltInSteps {
    private BuiltInSteps() {}

    public static List<StepKind> all() {
        return List.of(
                new Aggregate(),
                new Check(),
                new Derive(),
                new Dimension(),
                new Distinct(),
                new Filter(),
                new ForeignKey(),
                new Join(),
                new Lag(),
                new Lookup(),
                new Pivot(),
                new Rename(),
                new Select(),
                new SurrogateKey(),
                new Switch(),
                new Union(),
                new Unique(),
                new Unnest(),
                new Unpivot());
    }
}
