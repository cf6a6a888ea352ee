package dev.freshet.engine.plan;

import static java.util.stream.Collectors.joining;

import dev.freshet.engine.logical.LogicalStep;
import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.logical.Operation.NamedExpression;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * What {@code freshet explain} says that a step does. The first release hashed these very words, so its folders and
 * jobs can be recognized only for as long as they stay the same.
 */
final class StepDescription {
    private StepDescription() {}

    static String of(LogicalStep step, Operation resolved) {
        if (resolved instanceof Operation.Filter filter) {
            return filter.condition().toString();
        } else if (resolved instanceof Operation.Check check) {
            return named(check.rules());
        } else if (resolved instanceof Operation.Derive derive) {
            return named(derive.columns());
        } else if (resolved instanceof Operation.Switch routing) {
            return routing.branches().stream().map(NamedExpression::expression).toList() + " to "
                    + Stream.concat(
                                    routing.branches().stream().map(NamedExpression::name),
                                    routing.otherwise().stream())
                            .toList();
        } else if (resolved instanceof Operation.Union) {
            return "all";
        } else if (resolved instanceof Operation.Unique unique) {
            return unique.columns().toString();
        } else if (resolved instanceof Operation.Unnest unnest) {
            return unnest.array() + " as " + unnest.element()
                    + unnest.index().map(name -> ", index " + name).orElse("");
        } else if (resolved instanceof Operation.Lag lag) {
            return "by " + lag.by()
                    + lag.values().stream()
                            .map(pair -> pair.left() + "=" + pair.right())
                            .collect(joining(", ", " {", "}"));
        } else if (resolved instanceof Operation.Aggregate aggregate) {
            return "by " + aggregate.by()
                    + aggregate.window().map(StepDescription::window).orElse("")
                    + (aggregate.values().isEmpty() ? "" : " [" + named(aggregate.values()) + "]");
        }
        return (resolved instanceof Operation.Dimension ? step.name() + " " : "") + step.written();
    }

    private static String named(List<NamedExpression> expressions) {
        return expressions.stream()
                .map(named -> named.name() + ": " + named.expression())
                .collect(joining(", "));
    }

    private static String window(Operation.TimeWindow window) {
        return " window " + window.time() + " size " + seconds(window.size()) + " slide " + seconds(window.slide())
                + window.lateness()
                        .map(lateness -> " lateness " + seconds(lateness))
                        .orElse("")
                + window.zone().map(zone -> " in " + zone).orElse("");
    }

    private static String seconds(Duration duration) {
        return BigDecimal.valueOf(TimeUnit.MICROSECONDS.convert(duration), 6)
                        .stripTrailingZeros()
                        .toPlainString() + "s";
    }
}
