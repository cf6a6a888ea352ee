package dev.freshet.engine.operators.dimension;

import static dev.freshet.records.Messages.quote;

import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Moment;
import dev.freshet.engine.step.PlanningContext;
import dev.freshet.pipeline.NamingRules;
import dev.freshet.pipeline.PlacedText;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.pack.TextFormatter;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Times;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * When a dimension's changes happened, as values of the type that {@code valid_from} has.
 *
 * @param column the input's column that tells; with none, it is the time when the source made the change
 * @param sent where a delete's own value of that column is found
 */
public record ChangeTimes(Type type, Optional<String> column, Optional<Moment.SourceColumn> sent, ZoneId zone) {
    private static final long CLOCK_SKEW_MICROS = 60 * Times.MICROS_PER_SECOND;

    static ChangeTimes plan(PlanningContext step, Optional<PlacedText> column) {
        Input input = step.input();
        String name = column.map(time -> timeColumn(input, time).name()).orElse(NamingRules.SOURCE_TIME);
        if (!input.shape().visible().contains(name)
                || !input.schema().field(name).type().isTemporal()) {
            return new ChangeTimes(Type.INSTANT, Optional.empty(), Optional.empty(), step.zone());
        }
        return new ChangeTimes(
                input.schema().field(name).type(), Optional.of(name), step.recall(input, name), step.zone());
    }

    /** The column of this name, which must hold dates or times. */
    public static Field timeColumn(Input input, PlacedText name) {
        Field field = input.column(name);
        if (!field.type().isTemporal()) {
            throw name.error(quote(field.name()) + " is of type " + field.type()
                    + "; name a column of type date, timestamp or instant");
        }
        return field;
    }

    /** Empty where the row's time is NULL. */
    OptionalLong ofAddition(RowPack rows, int row, Moment moment) {
        if (column.isEmpty()) {
            return OptionalLong.of(moment.sourceMicros(rows.cause(row)));
        }
        Column times = rows.column(column.get());
        return times.isNull(row) ? OptionalLong.empty() : OptionalLong.of(times.getLong(row));
    }

    /** What a delete itself has in the column. Empty if that is NULL or cannot be known. */
    OptionalLong ofDelete(int cause, Moment moment) {
        return sent.map(source -> moment.time(cause, source)).orElse(OptionalLong.empty());
    }

    /** When the source made the change. */
    long ofSource(int cause, Moment moment) {
        return ofInstant(moment.sourceMicros(cause));
    }

    /**
     * Whether a change is older than the row which it would replace. The order of arrival outweighs a small step back in
     * source times, since those may come from several clocks, be cut to seconds, or mark the start of a statement.
     */
    boolean isLate(long stated, long changedAt) {
        boolean ofSource =
                column.orElse(NamingRules.SOURCE_TIME).equals(NamingRules.SOURCE_TIME) && type.equals(Type.INSTANT);
        return stated + (ofSource ? CLOCK_SKEW_MICROS : 0) < changedAt;
    }

    /** The latest time that a source with a sound clock can have given to a change that is staged at this moment. */
    long present(Moment moment) {
        return ofInstant(moment.presentMicros() + CLOCK_SKEW_MICROS);
    }

    /** A day ahead of the present. A later time cannot be due to a wrong time zone. */
    long dayAhead(Moment moment) {
        return ofInstant(moment.presentMicros() + Times.MICROS_PER_DAY);
    }

    String format(long time) {
        return TextFormatter.format(Column.ofLongs(type, new long[] {time}, null), 0);
    }

    private long ofInstant(long micros) {
        return switch (type.kind()) {
            case DATE -> Times.instant(micros).atZone(zone).toLocalDate().toEpochDay();
            case TIMESTAMP -> Times.micros(Times.instant(micros).atZone(zone).toLocalDateTime());
            default -> micros;
        };
    }
}
