package dev.freshet.connectors.mysql.schema;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What one clause of an {@code ALTER TABLE} does to a column. A clause that is misread here does no harm, since the
 * changes count only if they {@linkplain LayoutForecast lead to the catalog's layout}.
 *
 * @param oldName empty for a column that is added
 * @param newName empty for a column that is dropped
 * @param definition the type and all that follows it; empty for a column that is dropped or only renamed
 * @param after the column that it is put behind, or the empty string for the first place
 */
record ColumnChange(String oldName, String newName, String definition, Optional<String> after) {
    private static final Set<String> FILLERS = Set.of("COLUMN", "IF", "NOT", "EXISTS");

    /** What else a clause can add or drop. These words are reserved, so no column has such a name without quotes. */
    private static final Set<String> OTHER_OBJECTS = Set.of(
            "INDEX", "KEY", "PRIMARY", "UNIQUE", "FULLTEXT", "SPATIAL", "FOREIGN", "CONSTRAINT", "CHECK", "PARTITION");

    /** None for a clause about something else, and several for {@code ADD (a INT, b INT)}. */
    static List<ColumnChange> of(SqlTokens clause) {
        SqlTokens rest = clause.from(clause.skip(1, FILLERS));
        String name = rest.text(0);
        if (!isColumn(rest)) {
            return List.of();
        }
        return switch (clause.word(0)) {
            case "ADD" ->
                (rest.word(0).equals("(") ? rest.between(1, rest.size() - 1).splitAtCommas() : List.of(rest))
                        .stream()
                                .filter(ColumnChange::isColumn)
                                .map(column -> defined("", column))
                                .toList();
            case "MODIFY" -> List.of(defined(name, rest));
            case "CHANGE" -> List.of(defined(name, rest.from(1)));
            case "DROP" -> List.of(new ColumnChange(name, "", "", Optional.empty()));
            case "RENAME" ->
                clause.word(1).equals("COLUMN")
                        ? List.of(new ColumnChange(name, rest.text(2), "", Optional.empty()))
                        : List.of();
            default -> List.of();
        };
    }

    boolean adds() {
        return oldName.isEmpty();
    }

    boolean drops() {
        return newName.isEmpty();
    }

    boolean redefines() {
        return !adds() && !definition.isEmpty();
    }

    /** Whether the catalog can look the same after it, whatever was done to that column before. */
    boolean coversTracks() {
        return drops() || redefines();
    }

    private static boolean isColumn(SqlTokens tokens) {
        return !OTHER_OBJECTS.contains(tokens.word(0))
                && !(tokens.word(0).equals("PERIOD") && tokens.word(1).equals("FOR"))
                && !(tokens.word(0).equals("VECTOR") && tokens.isAnyOf(1, "INDEX", "KEY", "("));
    }

    private static ColumnChange defined(String oldName, SqlTokens column) {
        int last = column.size() - 1;
        int end = column.word(last - 1).equals("AFTER")
                ? last - 1
                : column.word(last).equals("FIRST") ? last : last + 1;
        return new ColumnChange(
                oldName,
                column.text(0),
                column.between(1, end).toString(),
                end > last ? Optional.empty() : Optional.of(column.text(end + 1)));
    }
}
