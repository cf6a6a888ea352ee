package dev.freshet.engine.operators.lookup;

import static dev.freshet.records.Messages.quote;

import dev.freshet.engine.operators.join.JoinMatch;
import dev.freshet.engine.step.Input;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.pack.TextFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a row looks for in another step: its match values, and perhaps a time. */
record LookupProbe(JoinMatch match, Optional<JoinMatch.Side> at) {
    /** The values that each row of a pack looks for. */
    static final class Asked {
        private final Column[] matched;
        private final @Nullable Column times;
        private final ByteWriter scratch = new ByteWriter();

        Asked(LookupProbe question, RowPack rows) {
            this.matched = question.match().left().values(rows);
            this.times = question.at().map(side -> side.values(rows)[0]).orElse(null);
        }

        /** Null where the row has a NULL to look for, or to look at. */
        byte @Nullable [] match(int row) {
            return times != null && times.isNull(row) ? null : JoinMatch.key(matched, row, scratch);
        }

        long time(int row) {
            return times == null ? 0 : times.getLong(row);
        }
    }

    Input input() {
        return match.left().input();
    }

    /** The input's columns that it is made of. */
    List<String> columns() {
        return Stream.concat(match.left().columns().stream(), at.stream().flatMap(side -> side.columns().stream()))
                .toList();
    }

    /** Says what the row looked for and did not find. */
    String unanswered(RowPack rows, int row) {
        List<String> conditions = new ArrayList<>();
        for (int i = 0; i < match.left().columns().size(); i++) {
            conditions.add(match.right().columns().get(i) + " = "
                    + text(rows.column(match.left().columns().get(i)), row));
        }
        return "no row of " + match.right().input().name() + " has " + String.join(" and ", conditions)
                + at.map(side -> " at " + text(rows.column(side.columns().get(0)), row))
                        .orElse("");
    }

    private static String text(Column column, int row) {
        if (column.isNull(row)) {
            return "NULL";
        }
        String text = TextFormatter.format(column, row);
        return column.type().isVariableWidth() ? quote(text) : text;
    }
}
