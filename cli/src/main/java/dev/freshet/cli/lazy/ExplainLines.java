package dev.freshet.cli.lazy;

import dev.freshet.lazy.QueryReport;
import dev.freshet.lazy.store.QueryData.Touched;
import dev.freshet.pipeline.Units;
import java.util.ArrayList;
import java.util.List;

/** The lines of {@code --explain}. */
public final class ExplainLines {
    private static final int MAX_FILES = 50;

    private ExplainLines() {}

    public static List<String> of(QueryReport report) {
        List<String> lines = new ArrayList<>();
        report.plans().ifPresent(plans -> section("plan before the rewrite", plans.before(), lines));
        report.probes().forEach(probe -> section("first phase, on metadata", probe, lines));
        report.plans().ifPresent(plans -> section("plan after the rewrite", plans.after(), lines));
        lines.add("files touched: " + report.touched().size() + " of "
                + report.changes().files());
        for (Touched file :
                report.touched().subList(0, Math.min(MAX_FILES, report.touched().size()))) {
            lines.add("  " + file.uri() + ": records " + file.records() + ", cache hits " + file.hits());
        }
        if (report.touched().size() > MAX_FILES) {
            lines.add("  and " + (report.touched().size() - MAX_FILES) + " more");
        }
        lines.add("cache hits: " + report.hits() + " of " + report.records() + " records; extracted: "
                + (report.records() - report.hits()) + (report.streamed() ? ", too many to keep" : ""));
        lines.add("cache size: " + Units.formatSize(report.cachedBytes()) + "; files evicted: " + report.evicted());
        lines.add("log:");
        report.log().forEach(step -> lines.add("  " + step.took().toMillis() + " ms: " + step.what()));
        return lines;
    }

    private static void section(String title, String text, List<String> lines) {
        lines.add(title + ":");
        text.lines().forEach(line -> lines.add("  " + line));
    }
}
