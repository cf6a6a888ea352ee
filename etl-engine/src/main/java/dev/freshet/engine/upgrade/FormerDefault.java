package dev.freshet.engine.upgrade;

import dev.freshet.engine.logical.LogicalPlan;
import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.logical.Operation.TimeWindow;
import dev.freshet.pipeline.Quotients;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/**
 * A default of the first release that has since been corrected, and the setting that asks for the former behaviour. With
 * these spelled out, a pipeline means today what it meant to that release, so its stored rows can be continued or
 * rebuilt like those of any earlier plan.
 */
public enum FormerDefault {
    LATENESS("lateness", "0s", "a window with no lateness used to close at its end, and now stays open"),
    WINDOW_TIMEZONE(
            "timezone",
            "UTC",
            "a window of whole days used to start at midnight UTC, and now starts in the pipeline's timezone"),
    QUOTIENTS("quotients", "rounded", "a quotient used to be rounded at once, and now only the final value is");

    private final String key;
    private final String value;
    private final String correction;

    FormerDefault(String key, String value, String correction) {
        this.key = key;
        this.value = value;
        this.correction = correction;
    }

    /** The plan as the first release understood its file. */
    public static LogicalPlan spellOutAll(LogicalPlan plan) {
        return LATENESS.spellOut(WINDOW_TIMEZONE.spellOut(QUOTIENTS.spellOut(plan)));
    }

    LogicalPlan spellOut(LogicalPlan plan) {
        if (this == QUOTIENTS) {
            return plan.withQuotients(Quotients.ROUNDED);
        }
        return plan.withSteps(step -> step.operation() instanceof Operation.Aggregate aggregate
                ? step.withOperation(new Operation.Aggregate(
                        aggregate.by(), aggregate.window().map(this::spellOut), aggregate.values()))
                : step);
    }

    private TimeWindow spellOut(TimeWindow window) {
        return new TimeWindow(
                window.time(),
                window.size(),
                window.slide(),
                this == LATENESS ? window.lateness().or(() -> Optional.of(Duration.ZERO)) : window.lateness(),
                this == WINDOW_TIMEZONE ? window.zone().or(() -> Optional.of(ZoneOffset.UTC)) : window.zone());
    }

    /** What has changed, for a message. */
    String correction() {
        return correction;
    }

    /** What to write, and where, so that these steps go on as they did. */
    String setting(List<String> steps) {
        return "`" + key + ": " + value + "` "
                + (this == QUOTIENTS ? "at the top of the file" : "in the window of " + String.join(" and ", steps));
    }
}
