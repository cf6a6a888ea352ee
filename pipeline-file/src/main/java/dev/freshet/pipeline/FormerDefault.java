package dev.freshet.pipeline;

import java.util.List;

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

    /** The pipeline as the first release understood it. */
    public static Pipeline spellOutAll(Pipeline pipeline) {
        Setting root = pipeline.written();
        for (FormerDefault former : values()) {
            root = former.spellOut(root);
        }
        return PipelineReader.read(root);
    }

    public Pipeline spellOut(Pipeline pipeline) {
        return PipelineReader.read(spellOut(pipeline.written()));
    }

    /** What has changed, for a message. */
    public String correction() {
        return correction;
    }

    /** What to write, and where, so that these steps go on as they did. */
    public String setting(List<String> steps) {
        return "`" + key + ": " + value + "` "
                + (this == QUOTIENTS ? "at the top of the file" : "in the window of " + String.join(" and ", steps));
    }

    private Setting spellOut(Setting root) {
        return this == QUOTIENTS
                ? root.withDefault(key, value)
                : root.edited("steps", steps -> steps.withValues(this::spellOutInWindow));
    }

    private Setting spellOutInWindow(Setting.Entry step) {
        return step.value()
                .edited("aggregate", aggregate -> aggregate.edited("window", window -> window.withDefault(key, value)));
    }
}
