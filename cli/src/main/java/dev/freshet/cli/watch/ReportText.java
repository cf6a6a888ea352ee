package dev.freshet.cli.watch;

import static dev.freshet.adsa.watch.FigureText.bytes;
import static dev.freshet.adsa.watch.FigureText.count;
import static dev.freshet.adsa.watch.FigureText.duration;
import static dev.freshet.adsa.watch.FigureText.percent;
import static dev.freshet.adsa.watch.FigureText.rounded;

import dev.freshet.adsa.watch.StatusReport;
import dev.freshet.connectors.file.SenderNames;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The pages of {@code status} and {@code top}. */
public final class ReportText {
    private static final int MOST_SENDERS = 10;

    private final StatusReport report;
    private final List<String> lines = new ArrayList<>();

    private ReportText(StatusReport report) {
        this.report = report;
    }

    /** Whether all is well, and how fresh each table is. */
    public static List<String> status(StatusReport report) {
        ReportText page = new ReportText(report);
        page.summary();
        page.freshness();
        page.senders();
        page.alerts();
        return page.lines;
    }

    /** Where the time goes. */
    public static List<String> top(StatusReport report) {
        ReportText page = new ReportText(report);
        page.summary();
        page.work();
        page.freshness();
        page.senders();
        page.alerts();
        return page.lines;
    }

    private void summary() {
        StatusReport.Backlog backlog = report.backlog();
        lines.add(report.pipeline() + ": " + report.state() + ", up " + ago(report.startedAt()));
        if (!report.reason().isEmpty()) {
            fact("because", report.reason());
        }
        fact("throughput", rounded(report.rowsPerSecond()) + " rows/s");
        fact(
                "staleness",
                duration(report.stalenessSeconds())
                        + (report.freshnessSeconds() == null
                                ? ""
                                : "; recent rows took " + duration(report.freshnessSeconds()) + " to load"));
        fact("backlog", count(backlog.entries()) + " log entries");
        fact("catch up", catchUp(backlog));
        fact(
                "disk",
                bytes(backlog.logBytes()) + " in the log, room for " + bytes(backlog.roomBytes())
                        + (backlog.fullSeconds() == null
                                ? "; not filling"
                                : "; full in " + duration(backlog.fullSeconds()) + " if nothing is loaded"));
        fact("rejected", rejected());
        StatusReport.Trouble error = report.lastError();
        fact("last error", error == null ? "none" : ago(error.at()) + " ago, " + error.message());
    }

    private String catchUp(StatusReport.Backlog backlog) {
        Double seconds = backlog.catchUpSeconds();
        if (seconds == null) {
            return "not at present rates";
        }
        boolean sourcesLag =
                report.sources().stream().anyMatch(source -> !source.reason().isEmpty());
        if (seconds == 0) {
            return sourcesLag ? "the log is loaded, but a source is stale" : "caught up";
        }
        return "in " + duration(seconds);
    }

    private String rejected() {
        return report.rejectsByStep().isEmpty()
                ? "none since the start"
                : report.rejectsByStep().entrySet().stream()
                        .map(step -> count(step.getValue()) + " by " + step.getKey())
                        .collect(Collectors.joining(", "));
    }

    private void work() {
        new TextGrid<>(report.steps())
                .text("STEP", StatusReport.Step::name)
                .text("KIND", StatusReport.Step::kind)
                .figure("IN/S", step -> rounded(step.inPerSecond()))
                .figure("OUT/S", step -> rounded(step.outPerSecond()))
                .figure("ROWS OUT", step -> count(step.rowsOut()))
                .figure("QUEUED", step -> count(step.waitingRows()))
                .figure("BUSY", step -> percent(step.busy()))
                .text("", step -> mark("step " + step.name()))
                .addTo(lines);
        new TextGrid<>(report.groups())
                .text("GROUP", StatusReport.Group::name)
                .text("STATE", StatusReport.Group::state)
                .figure("ROWS/S", group -> rounded(group.rowsPerSecond()))
                .figure("COMMITS/S", group -> rounded(group.commitsPerSecond()))
                .figure("BACKLOG", group -> count(group.backlog()))
                .figure("BUSY", group -> percent(group.busy()))
                .text("", group -> mark("group " + group.name()))
                .addTo(lines);
    }

    private void freshness() {
        new TextGrid<>(report.sources())
                .text("SOURCE", StatusReport.Source::name)
                .text("STATE", StatusReport.Source::state)
                .figure("LAG", source -> duration(source.lagSeconds()))
                .text("", StatusReport.Source::reason)
                .addTo(lines);
        new TextGrid<>(report.tables())
                .text("TABLE", StatusReport.Table::name)
                .text("GROUP", StatusReport.Table::group)
                .figure("STALENESS", table -> duration(table.stalenessSeconds()))
                .text("", table -> waiting(table.waitsFor()))
                .addTo(lines);
        new TextGrid<>(report.views())
                .text("VIEW", StatusReport.View::name)
                .figure("STALENESS", view -> duration(view.stalenessSeconds()))
                .text("", view -> view.reason().isEmpty() ? waiting(view.waitsFor()) : view.reason())
                .addTo(lines);
    }

    private static String waiting(@Nullable String source) {
        return source == null ? "" : "waits for source " + source;
    }

    private void senders() {
        // A server's tables share one feed. Their own feeds only point at it, and would look like senders that are
        // lost.
        List<StatusReport.Sender> shown = report.senders().stream()
                .filter(sender ->
                        sender.connected() || sender.waitingBlocks() > 0 || !SenderNames.isOfBinlog(sender.name()))
                .toList();
        int more = report.knownSenders() - report.senders().size() + Math.max(0, shown.size() - MOST_SENDERS);
        new TextGrid<>(shown.stream().limit(MOST_SENDERS).toList())
                .figure("LAG", sender -> duration(sender.lagSeconds()))
                .figure("NOT LOADED", sender -> count(sender.waitingBlocks()))
                .figure("IDLE", sender -> duration(sender.idleSeconds()))
                .text("STATE", sender -> sender.connected() ? "connected" : "away")
                .text("SENDER", StatusReport.Sender::name)
                .addTo(lines);
        if (more > 0) {
            lines.add("and " + count(more) + " more senders");
        }
    }

    private void alerts() {
        new TextGrid<>(report.alerts())
                .text("ALERT", StatusReport.Webhook::name)
                .figure("POSTED", alert -> count(alert.delivered()))
                .figure("WAITING", alert -> count(alert.waiting()))
                .figure("DROPPED", alert -> count(alert.dropped()))
                .text("", StatusReport.Webhook::error)
                .addTo(lines);
    }

    private String mark(String candidate) {
        return candidate.equals(report.bottleneck()) ? "<- bottleneck" : "";
    }

    private String ago(long millis) {
        return duration(Math.max(1, Math.rint((report.at() - millis) / 1e3)));
    }

    private void fact(String name, String value) {
        lines.add(String.format("  %-11s %s", name, value));
    }
}
