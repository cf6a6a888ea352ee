package dev.freshet.cli.watch;

import dev.freshet.adsa.watch.FigureText;
import dev.freshet.adsa.watch.StatusReport;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The check of {@code status --max-staleness}. */
public final class StalenessCheck {
    private record Relation(
            String name,
            double seconds,
            boolean complete,
            @Nullable String waitsFor) {}

    private final StatusReport report;
    private final Map<String, Relation> relations = new LinkedHashMap<>();

    /** @param names the tables and views to check; null for all */
    public StalenessCheck(StatusReport report, @Nullable List<String> names) {
        this.report = report;
        for (StatusReport.Table table : report.tables()) {
            add(new Relation(table.name(), table.stalenessSeconds(), table.complete(), table.waitsFor()));
        }
        report.views().forEach(view -> add(relation(view)));
        if (names != null) {
            names.forEach(this::requireKnown);
            relations.keySet().retainAll(names);
        }
    }

    /** A table that has never held all of a live source lacks rows of any age, so no limit lets it pass. */
    public void requireWithin(Duration limit) {
        double mostSeconds = limit.toMillis() / 1e3;
        Relation stalest = stalest(List.copyOf(relations.values()));
        if (!stalest.complete()) {
            throw failure(stalest, " has never been complete");
        } else if (stalest.seconds() > mostSeconds) {
            throw failure(
                    stalest,
                    " is " + FigureText.duration(stalest.seconds()) + " stale, which is more than "
                            + FigureText.duration(mostSeconds));
        }
    }

    private void add(Relation relation) {
        relations.put(relation.name(), relation);
    }

    /** A view that has not been refreshed yet is taken to be as stale as its inputs, or as the service is old. */
    private Relation relation(StatusReport.View view) {
        Double seconds = view.stalenessSeconds();
        if (seconds != null) {
            return new Relation(view.name(), seconds, view.complete(), view.waitsFor());
        }
        Relation uptime = new Relation(view.name(), (report.at() - report.startedAt()) / 1e3, true, null);
        Relation stalest = stalest(Stream.concat(
                        Stream.of(uptime),
                        view.from().stream().map(relations::get).filter(Objects::nonNull))
                .toList());
        return new Relation(view.name(), stalest.seconds(), stalest.complete(), stalest.waitsFor());
    }

    private void requireKnown(String name) {
        if (!relations.containsKey(name)) {
            throw new FreshetException(
                    Fault.USAGE,
                    "no table or view " + Messages.quote(name) + Messages.suggestion(name, relations.keySet()));
        }
    }

    private FreshetException failure(Relation relation, String finding) {
        String cause = relation.waitsFor() == null ? "" : "; it waits for source " + relation.waitsFor();
        String reason = report.sources().stream()
                .filter(source -> source.name().equals(relation.waitsFor())
                        && !source.reason().isEmpty())
                .map(source -> ", which is " + source.reason())
                .findAny()
                .orElse("");
        return new FreshetException(Fault.ENVIRONMENT, relation.name() + finding + cause + reason);
    }

    private static Relation stalest(List<Relation> relations) {
        return Collections.max(
                relations,
                Comparator.comparing((Relation relation) -> !relation.complete())
                        .thenComparingDouble(Relation::seconds));
    }
}
