package dev.freshet.adsa.http;

import dev.freshet.adsa.StagingStatus;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code /}: the groups and the steps as two tables, with no script. */
final class StatusPage {
    private static final String PAGE = """
            <!DOCTYPE html>
            <html lang="en">
            <meta charset="utf-8">
            <meta http-equiv="refresh" content="5">
            <title>%1$s - Freshet</title>
            <style>
            :root { color-scheme: light dark; font-family: system-ui, sans-serif }
            th, td { padding: .2em 1.5em .2em 0; text-align: left; font-variant-numeric: tabular-nums }
            </style>
            <h1>%1$s</h1>
            <p>The log is at position %2$s, and the queues hold %3$s bytes.
            See also <a href="health">health</a> and <a href="metrics">metrics</a>.</p>
            <h2>Groups</h2>
            %4$s
            <h2>Steps</h2>
            %5$s
            </html>
            """;

    private StatusPage() {}

    static Reply of(String pipeline, StagingStatus status) {
        String groups = table(
                List.of("group", "state", "position", "backlog", "reason"),
                status.groups().stream()
                        .map(group -> List.of(
                                group.name(),
                                Health.spelling(group.status().state()),
                                group.position(),
                                status.backlog(group),
                                group.status().error())));
        String steps = table(
                List.of("step", "rows in", "rows out", "rows waiting", "busy (ms)"),
                status.flow().steps().stream()
                        .map(step -> List.of(
                                step.name(),
                                step.rowsIn(),
                                step.rowsOut(),
                                step.waitingRows(),
                                step.busy().toMillis())));
        return Reply.text(
                200,
                "text/html",
                PAGE.formatted(
                        escape(pipeline), status.stagedPosition(), status.flow().queueBytes(), groups, steps));
    }

    private static String table(List<String> headings, Stream<List<?>> rows) {
        return "<table>\n" + row("th", headings)
                + rows.map(cells -> row("td", cells)).collect(Collectors.joining()) + "</table>";
    }

    private static String row(String tag, List<?> cells) {
        return cells.stream()
                .map(cell -> "<" + tag + ">" + escape(cell.toString()) + "</" + tag + ">")
                .collect(Collectors.joining("", "<tr>", "</tr>\n"));
    }

    /** For an element's content. Nothing of the user's goes into an attribute. */
    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
