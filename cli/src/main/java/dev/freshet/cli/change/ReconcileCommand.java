package dev.freshet.cli.change;

import dev.freshet.adsa.change.PlanRecord;
import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.deploy.ServiceClient;
import dev.freshet.adsa.node.ReconcileRequest;
import dev.freshet.adsa.node.StagingArea;
import dev.freshet.adsa.reconcile.ReconcileFindings;
import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.Terminal;
import dev.freshet.cli.options.FileArguments;
import dev.freshet.cli.options.PipelineOptions;
import dev.freshet.cli.options.ResultOptions;
import dev.freshet.connectors.file.FileSender;
import dev.freshet.connectors.file.SourceFile;
import dev.freshet.engine.change.safety.ChangePermissions;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.type.Schema;
import dev.freshet.warehouse.Remodeling;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "reconcile",
        description = "Compares keyed sources with the warehouse, through the pipeline, and lists the differences.")
public final class ReconcileCommand implements Callable<Integer> {
    private static final int MOST_LISTED = 100_000;
    private static final Schema COLUMNS =
            Schema.parse("table: text", "difference: text", "key: text", "expected: text", "found: text");

    private final Terminal terminal;

    @Mixin
    private PipelineOptions pipeline;

    @Mixin
    private ResultOptions result;

    @Parameters(
            index = "1..*",
            arity = "0..*",
            paramLabel = "SOURCE=FILE",
            description = "All current rows of a keyed source. One that follows a MySQL table needs no file.")
    private List<String> arguments = List.of();

    @Option(
            names = "--except",
            paramLabel = "TABLE",
            split = ",",
            description = "Leaves these tables out. Any other that cannot be compared makes the exit code 1.")
    private List<String> excepted = new ArrayList<>();

    @Option(names = "--repair", description = "Also mends the differences.")
    private boolean repair;

    @Option(
            names = "--limit",
            paramLabel = "N",
            description = "The most differences to list; all are counted and mended. Default: 1000.")
    private int limit = 1_000;

    public ReconcileCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (limit < 0 || limit > MOST_LISTED) {
            throw new FreshetException(Fault.USAGE, "give --limit a number from 0 to " + MOST_LISTED);
        }
        result.requirePrintable(terminal);
        Deployment deployment = pipeline.read(terminal);
        deployment.folder().requireNoFlinkState();
        ChangePermissions.requireTables(excepted, deployment.plan());
        List<SourceFile> files = FileArguments.files(arguments, deployment.pipeline());
        ReconcileRequest request = ReconcileRequest.of(files, excepted, repair, limit);
        FileSender.check(files);
        ReconcileFindings findings = carryOut(request, deployment);
        deployment.pipeline().sources().stream()
                .filter(source -> source.spec().isKeyed() && !request.reads(source))
                .map(source -> source.spec().name())
                .forEach(name -> terminal.say(
                        "source " + name + " is taken to be as it was sent; to compare it too, add " + name + "=FILE"));
        findings.leftOut().forEach(terminal::say);
        findings.notes().forEach(terminal::say);
        if (findings.compared().isEmpty()
                && findings.differences() == 0
                && deployment.pipeline().sources().stream().noneMatch(request::reads)) {
            throw new FreshetException(
                    Fault.USAGE, "there is nothing to compare; that takes a source or a table with a key");
        } else if (findings.differences() > 0 || !result.isTable()) {
            print(findings);
        }
        boolean complete = findings.leftOut().isEmpty();
        terminal.say(summary(findings)
                + (complete ? "" : "; but not all was compared, and only --except TABLE excuses a table"));
        return complete && findings.leavesNoDifference() ? ExitCode.DONE : ExitCode.FAILED;
    }

    private ReconcileFindings carryOut(ReconcileRequest request, Deployment deployment) throws InterruptedException {
        PlanRecord record = new PlanRecord(deployment.folder().path());
        if (!record.exists()) {
            throw new FreshetException(
                    Fault.USAGE,
                    "no pipeline has run on " + deployment.folder().path() + "; pass the service's --data-dir");
        }
        Optional<ServiceClient> running = ServiceClient.on(deployment.folder());
        if (running.isPresent()) {
            record.requireSame(deployment.plan());
            return running.get().post(ReconcileRequest.PATH, request, ReconcileFindings.class);
        }
        if (repair) {
            // A table that was emptied would keep the service from starting.
            StagingArea.finishChange(deployment);
            record.requireSame(deployment.plan());
            try (Remodeling warehouse = deployment.remodeling()) {
                request.order(deployment).comparable(record.gaps()).tables().forEach(warehouse::excuseLoss);
            }
        }
        try (StagingArea service = StagingArea.forOneLoad(deployment)) {
            ReconcileFindings findings = request.carryOut(service);
            service.finish();
            return findings;
        }
    }

    private void print(ReconcileFindings findings) throws IOException {
        result.print(
                sink -> {
                    sink.columns(COLUMNS);
                    for (ReconcileFindings.Finding found : findings.listed()) {
                        sink.rows(new PackBuilder(COLUMNS, 1)
                                .add(
                                        found.table(),
                                        found.difference(),
                                        found.key(),
                                        orNull(found.expected()),
                                        orNull(found.found()))
                                .build());
                    }
                },
                terminal);
    }

    private static @Nullable String orNull(String json) {
        return json.isEmpty() ? null : json;
    }

    private static String summary(ReconcileFindings findings) {
        long count = findings.differences();
        if (count == 0) {
            return "no differences"
                    + (findings.compared().isEmpty() ? "" : " in " + String.join(", ", findings.compared()));
        }
        String shown = count > findings.listed().size()
                ? ", of which " + findings.listed().size() + " are listed"
                : "";
        long stale = findings.staleMembers();
        String remedy = stale == 0
                ? ""
                : "; --repair cannot mend " + differences(stale) + " between a dimension and its input: run \"freshet"
                        + " replay\", then send each row that still differs with a later time, and delete it again if it is extra";
        if (findings.repaired()) {
            return "repaired " + differences(count - stale) + (stale == 0 ? shown : remedy);
        }
        return differences(count) + shown + (count > stale ? "; add --repair to mend the warehouse" : "") + remedy;
    }

    private static String differences(long count) {
        return count + (count == 1 ? " difference" : " differences");
    }
}
