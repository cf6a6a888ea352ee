package dev.freshet.cli.query;

import dev.freshet.adsa.change.PlanRecord;
import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.deploy.ServiceClient;
import dev.freshet.adsa.node.ReplayRequest;
import dev.freshet.adsa.node.StagingArea;
import dev.freshet.adsa.runtime.PlanMaintenance;
import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.Terminal;
import dev.freshet.cli.options.PipelineOptions;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.upgrade.CorrectedDefaults;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import dev.freshet.warehouse.RejectsTable;
import dev.freshet.warehouse.ResultSink;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "replay",
        description = "Feeds open rejects in again at the step that rejected them, whether or not the service runs.")
public final class ReplayCommand implements Callable<Integer> {
    /** How many of the chosen rejects have each status, and the newest position among them. */
    private static final class Census implements ResultSink {
        private final Map<String, Long> counts = new HashMap<>();
        private long newest;

        @Override
        public void columns(Schema schema) {}

        @Override
        public void rows(RowPack rows) {
            for (int row = 0; row < rows.size(); row++) {
                counts.merge(rows.column(RejectsTable.STATUS).getString(row), 1L, Long::sum);
                newest = Math.max(newest, position(rows, row));
            }
        }

        long of(Reject.Status status) {
            return counts.getOrDefault(status.toString(), 0L);
        }
    }

    private final Terminal terminal;

    @Mixin
    private PipelineOptions pipeline;

    @Mixin
    private RejectChoice choice;

    @Option(names = "--dry-run", description = "Lists the rows that would be fed in, and changes nothing.")
    private boolean dryRun;

    @Option(names = "--discard", description = "Gives the rows up instead, also those that cannot be fed in.")
    private boolean discard;

    public ReplayCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Deployment deployment = pipeline.read(terminal);
        deployment.folder().requireNoFlinkState();
        RejectChoice.Chosen chosen = choice.in(deployment);
        chosen.step().ifPresent(step -> requireStep(step, deployment.plan()));
        if (dryRun) {
            choice.print(
                    chosen,
                    (rows, row) -> isAffected(rows.column(RejectsTable.STATUS).getString(row)),
                    terminal);
            Census now = census(chosen, Long.MIN_VALUE, Long.MAX_VALUE);
            terminal.say(
                    discard
                            ? "would discard " + count(now.of(Reject.Status.OPEN) + now.of(Reject.Status.FINAL))
                            : "would feed in " + count(now.of(Reject.Status.OPEN)) + leftOut(now));
            return ExitCode.DONE;
        }
        Census before = census(chosen, Long.MIN_VALUE, Long.MAX_VALUE);
        PlanMaintenance.Positions replay =
                carryOut(deployment, new ReplayRequest(chosen.step().orElse(""), chosen.sinceMicros(), discard));
        Census after = census(chosen, Long.MIN_VALUE, before.newest);
        Census further = census(
                new RejectChoice.Chosen(deployment, Optional.empty(), Long.MIN_VALUE), replay.first(), replay.last());
        long gone = before.counts.values().stream().mapToLong(n -> n).sum()
                - after.counts.values().stream().mapToLong(n -> n).sum();
        long again = discard ? 0 : after.of(Reject.Status.OPEN);
        long later = further.of(Reject.Status.OPEN) + further.of(Reject.Status.FINAL);
        String outcome = discard
                ? "discarded " + count(gone)
                : "replayed " + count(gone) + (later == 0 ? "" : "; " + count(later) + " rejected by a later step")
                        + (again == 0 ? "" : "; " + count(again) + " rejected again") + leftOut(after);
        if (choice.asksForSummary()) {
            terminal.say(outcome);
            choice.print(chosen, (rows, row) -> true, terminal);
        } else {
            terminal.result(outcome);
        }
        return again + later == 0 ? ExitCode.DONE : ExitCode.REJECTED_ROWS;
    }

    private static PlanMaintenance.Positions carryOut(Deployment deployment, ReplayRequest asked)
            throws InterruptedException {
        Optional<ServiceClient> running = ServiceClient.on(deployment.folder());
        PlanRecord record = new PlanRecord(deployment.folder().path());
        if (!record.exists()) {
            throw new FreshetException(
                    Fault.USAGE,
                    "nothing has been loaded through " + deployment.folder().path()
                            + "; pass the service's --data-dir");
        } else if (running.isPresent()) {
            record.requireSame(deployment.plan());
            return running.get().post(ReplayRequest.PATH, asked, PlanMaintenance.Positions.class);
        }
        // The rebuild that a corrected default calls for may itself ask that rejects be dealt with first.
        Plan standing = record.corrections(deployment.plan())
                .filter(CorrectedDefaults::wouldDrift)
                .map(CorrectedDefaults::former)
                .orElse(deployment.plan());
        try (StagingArea service = StagingArea.forOneLoad(deployment.under(standing))) {
            PlanMaintenance.Positions positions = asked.carryOut(service);
            service.finish();
            return positions;
        }
    }

    private boolean isAffected(String status) {
        return status.equals(Reject.Status.OPEN.toString())
                || (discard && status.equals(Reject.Status.FINAL.toString()));
    }

    private static Census census(RejectChoice.Chosen chosen, long firstPosition, long lastPosition) {
        Census census = new Census();
        chosen.read(census, (rows, row) -> position(rows, row) >= firstPosition && position(rows, row) <= lastPosition);
        return census;
    }

    private static long position(RowPack rows, int row) {
        return rows.column("position").getLong(row);
    }

    private static void requireStep(String step, Plan plan) {
        List<String> names = plan.nodes().stream().map(PlanNode::name).toList();
        if (!names.contains(step)) {
            throw new FreshetException(
                    Fault.USAGE,
                    "no source or step " + Messages.quote(step) + " rejects rows in "
                            + plan.pipeline().file() + Messages.suggestion(step, names));
        }
    }

    private static String leftOut(Census census) {
        long superseded = census.of(Reject.Status.SUPERSEDED);
        long unfit = census.of(Reject.Status.FINAL);
        return (superseded == 0 ? "" : "; " + count(superseded) + " superseded")
                + (unfit == 0 ? "" : "; " + count(unfit) + " final, to be mended and sent again");
    }

    private static String count(long rows) {
        return String.format(Locale.ROOT, rows == 1 ? "%,d row" : "%,d rows", rows);
    }
}
