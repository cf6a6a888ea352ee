package dev.freshet.connectors.mysql.schema;

import static dev.freshet.records.Messages.quote;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A table's layouts between the reader's place in the binlog and the catalog, which may be far ahead of it.
 *
 * <p>The logged statements are played forward from the layout at the reader's place. If they lead exactly to the catalog's
 * layout, and the catalog was not altered after the last of them, then they are taken to be all that happened.
 *
 * @param steps one for each statement
 * @param isExplained whether the steps lead to the catalog's layout
 * @param weakness why the followed columns may hold other values all the same, if there is a reason
 */
public record LayoutForecast(List<Step> steps, boolean isExplained, Optional<String> weakness) {
    /** An event has a statement's start and its duration, each cut to whole seconds. */
    private static final long ROUNDING_SECONDS = 1;

    /**
     * The layout after one statement.
     *
     * @param coversTracks whether the statement would hide an unlogged change before it from the catalog
     */
    public record Step(ColumnLayout layout, boolean coversTracks) {}

    /** Throws if a followed column's values may have been converted. */
    public static LayoutForecast of(ColumnLayout start, List<LoggedStatement> statements, SourceTable table)
            throws TableInDoubt {
        ColumnLayout end = table.layout();
        List<List<ColumnChange>> changes = statements.stream()
                .map(statement -> statement.columnChanges(table))
                .toList();
        boolean strict = !statements.isEmpty()
                && statements.stream().allMatch(statement -> statement.session().strict());
        Optional<String> weakness = Optional.empty();
        for (TableColumn column : table.columns()) {
            long definitions = changes.stream()
                    .flatMap(List::stream)
                    .filter(change -> change.redefines() && change.oldName().equalsIgnoreCase(column.name()))
                    .map(ColumnChange::definition)
                    .distinct()
                    .count();
            if (definitions > 1
                    || start.shapeOf(column.name())
                            .filter(was -> !was.isKeptBy(column, strict))
                            .isPresent()) {
                throw new TableInDoubt("was altered, which gave column " + quote(column.name()) + " another type");
            } else if (definitions > 0 && start.alteredAt() == ColumnLayout.UNKNOWN_TIME) {
                weakness = Optional.of("was altered, and the cursor does not tell whether that narrowed column "
                        + quote(column.name()));
            }
        }

        List<Step> steps = new ArrayList<>();
        ColumnLayout layout = start;
        for (int i = 0; i < statements.size(); i++) {
            Optional<ColumnLayout> next = layout.after(changes.get(i), end);
            if (next.isEmpty()) {
                if (!changes.stream().skip(i + 1L).allMatch(List::isEmpty)) {
                    return new LayoutForecast(List.of(), false, weakness);
                }
                weakness = Optional.of("was changed by " + statements.get(i) + ", whose columns' places are not known");
            }
            layout = next.orElse(new ColumnLayout(end.slots(), end.tail(), start.alteredAt()));
            boolean coversTracks = changes.get(i).stream().anyMatch(ColumnChange::coversTracks)
                    || statements.get(i).effectOn(table) == LoggedStatement.Effect.REWRITES;
            steps.add(new Step(i == statements.size() - 1 ? end : layout, coversTracks));
        }
        if (!layout.agreesWith(end)) {
            weakness = Optional.of("has a followed column whose type no logged statement explains");
        }
        return new LayoutForecast(
                steps, layout.withoutShapes().agreesWith(end) && explainsTime(start, statements, end), weakness);
    }

    private static boolean explainsTime(ColumnLayout start, List<LoggedStatement> statements, ColumnLayout end) {
        return start.alteredAt() == ColumnLayout.UNKNOWN_TIME
                || start.alteredAt() == end.alteredAt()
                || statements.stream()
                        .anyMatch(statement ->
                                end.alteredAt() <= statement.session().endedAt() + ROUNDING_SECONDS);
    }
}
