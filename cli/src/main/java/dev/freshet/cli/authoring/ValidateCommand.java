package dev.freshet.cli.authoring;

import dev.freshet.adsa.change.TableAdopter;
import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.follow.SourceConnectors;
import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.Terminal;
import dev.freshet.cli.options.PipelineOptions;
import dev.freshet.pipeline.sections.FlinkFit;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.records.FreshetException;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.warehouse.jdbc.WarehouseSurvey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "validate", description = "Checks a pipeline file, and writes nothing.")
public final class ValidateCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private PipelineOptions options;

    @Option(
            names = "--connect",
            description = "Also reads the secrets, connects to the sources and the warehouse, and checks their tables.")
    private boolean connect;

    @Option(names = "--flink", description = "Also checks that the pipeline keeps its meaning on Apache Flink.")
    private boolean flink;

    public ValidateCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Deployment deployment = options.read(terminal);
        Pipeline pipeline = deployment.pipeline();
        SourceConnectors.check(deployment.plan());
        if (flink) {
            FlinkFit.require(
                    pipeline,
                    pipeline.sources().stream().anyMatch(source -> source.live().isPresent()));
        }
        if (connect) {
            deployment.ingestSecurity();
            pipeline.alerts().forEach(alert -> {
                alert.webhook();
                alert.headers();
            });
            connect(deployment);
        }
        terminal.result(
                pipeline.file() + " is valid: " + count(pipeline.sources().size(), "source") + ", "
                        + count(pipeline.steps().size(), "step") + ", "
                        + count(pipeline.tables().size(), "table"));
        return ExitCode.DONE;
    }

    /** A fault of a source does not keep those of the warehouse from being found. */
    private void connect(Deployment deployment) throws IOException, InterruptedException {
        List<FreshetException> faults = new ArrayList<>(LiveSourceCheck.faults(deployment.plan()));
        try {
            survey(deployment);
            rehearseAdoption(deployment);
        } catch (FreshetException e) {
            faults.add(e);
        }
        if (faults.size() > 1) {
            faults.forEach(fault -> terminal.result(fault.getMessage()));
            FreshetException first = faults.get(0);
            throw new FreshetException(
                    first.fault(),
                    "there are " + faults.size() + " faults, of which the first is: " + first.getMessage(),
                    first);
        } else if (!faults.isEmpty()) {
            throw faults.get(0);
        }
    }

    private void survey(Deployment deployment) {
        WarehouseSurvey survey = WarehouseSurvey.of(deployment.warehouse());
        if (survey.mismatches().size() > 1) {
            survey.mismatches().forEach(terminal::result);
        }
        survey.cautions().forEach(caution -> terminal.result("note: " + caution));
        terminal.result("warehouse: " + survey.requireFit());
    }

    private void rehearseAdoption(Deployment deployment) throws IOException {
        TableAdopter adopter = deployment.withoutServices().adopter(false);
        if (adopter.isDue(deployment.folder().path())) {
            Path work = Files.createTempDirectory("freshet-adoption");
            try {
                adopter.dryRun(work.resolve("work"))
                        .forEach(table -> terminal.result("table " + table + " can be adopted"));
            } finally {
                DurableFiles.deleteTree(work);
            }
        }
    }

    private static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
