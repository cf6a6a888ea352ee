package dev.freshet.engine.operators;

import dev.freshet.engine.operators.join.Join;
import dev.freshet.engine.step.StepKind;
import java.util.List;

/** The kinds of step that Freshet comes with. */
public final class BuiltInSteps {
    private BuiltInSteps() {}

    public static List<StepKind> all() {
        return List.of(
                new Check(), new Derive(), new Filter(), new Join(), new Rename(), new Select(), new SurrogateKey());
    }
}
