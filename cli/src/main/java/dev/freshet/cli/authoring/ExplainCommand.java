package dev.freshet.cli.authoring;

import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.Terminal;
import dev.freshet.cli.options.PipelineOptions;
import dev.freshet.engine.plan.PlanExplanation;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "explain", description = "Shows the plan: each step's columns, key, pacing and state.")
public final class ExplainCommand implements Callable<Integer> {
    enum Form {
        TEXT,
        MERMAID
    }

    private final Terminal terminal;

    @Mixin
    private PipelineOptions pipeline;

    @Option(names = "--format", paramLabel = "text|mermaid", description = "Default: text.")
    private Form form = Form.TEXT;

    public ExplainCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        PlanExplanation explanation =
                new PlanExplanation(pipeline.read(terminal).plan());
        (form == Form.TEXT ? explanation.text() : explanation.mermaid()).lines().forEach(terminal::result);
        return ExitCode.DONE;
    }
}
