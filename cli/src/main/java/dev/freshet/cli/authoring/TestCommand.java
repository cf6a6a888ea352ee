package dev.freshet.cli.authoring;

import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.Terminal;
import dev.freshet.cli.options.PipelineOptions;
import dev.freshet.engine.plan.Plan;
import dev.freshet.pipeline.sections.TestSettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "test", description = "Runs the tests in a pipeline file, with no database and no state kept.")
public final class TestCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private PipelineOptions options;

    public TestCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException, IOException {
        Plan plan = options.read(terminal).plan();
        List<TestSettings> tests = plan.pipeline().tests();
        if (tests.isEmpty()) {
            throw new FreshetException(
                    Fault.USAGE,
                    plan.pipeline().file() + " has no tests; add \"tests: {NAME: {given: {SOURCE: [ROW]},"
                            + " expect: {TABLE: [ROW]}}}\", where a row is {COLUMN: VALUE}");
        }
        List<PipelineTrial> trials =
                tests.stream().map(test -> new PipelineTrial(plan, test)).toList();
        int failed = 0;
        for (PipelineTrial trial : trials) {
            List<String> differences = trial.run();
            terminal.result(differences.isEmpty() ? "ok    " + trial.name() : "FAIL  " + trial.name());
            differences.forEach(line -> terminal.result("      " + line));
            failed += differences.isEmpty() ? 0 : 1;
        }
        terminal.result((trials.size() - failed) + " passed, " + failed + " failed");
        return failed == 0 ? ExitCode.DONE : ExitCode.FAILED;
    }
}
