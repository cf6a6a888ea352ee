package dev.freshet.engine.expr.functions;

import static dev.freshet.engine.expr.functions.SqlFunction.function;
import static dev.freshet.engine.expr.typed.ParameterType.CONSTANT_TEXT;
import static dev.freshet.engine.expr.typed.ParameterType.NUMBER;
import static dev.freshet.engine.expr.typed.ParameterType.TIME;

import dev.freshet.engine.expr.typed.TypeCoercion;
import dev.freshet.engine.expr.typed.TypedNode;
import dev.freshet.engine.expr.vector.CalendarUnit;
import dev.freshet.engine.expr.vector.WallClocks;
import dev.freshet.records.Messages;
import dev.freshet.records.type.Type;
import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;
import java.util.function.LongUnaryOperator;
import java.util.function.ToIntFunction;

/** The functions that turn dates and times into numbers, and numbers into dates and times. */
final class TimeFields {
    /** These are also the fields of {@code extract}. */
    static final List<SqlFunction> FIELDS = List.of(
            function("year", call -> ofDate(call, LocalDate::getYear), TIME),
            function("quarter", call -> ofDate(call, date -> (date.getMonthValue() + 2) / 3), TIME),
            function("month", call -> ofDate(call, LocalDate::getMonthValue), TIME),
            function("day dayofmonth", call -> ofDate(call, LocalDate::getDayOfMonth), TIME),
            function("dayofyear doy", call -> ofDate(call, LocalDate::getDayOfYear), TIME),
            function(
                    "dayofweek dow",
                    call -> ofDate(call, date -> date.getDayOfWeek().getValue() % 7),
                    TIME),
            function("isodow", call -> ofDate(call, date -> date.getDayOfWeek().getValue()), TIME),
            function(
                    "week weekofyear", call -> ofDate(call, date -> date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR)), TIME),
            function("isoyear", call -> ofDate(call, date -> date.get(IsoFields.WEEK_BASED_YEAR)), TIME),
            function("hour", call -> ofClock(call, clock -> Math.floorMod(CalendarUnit.HOUR.number(clock), 24L)), TIME),
            function(
                    "minute",
                    call -> ofClock(call, clock -> Math.floorMod(CalendarUnit.MINUTE.number(clock), 60L)),
                    TIME),
            function(
                    "second",
                    call -> ofClock(call, clock -> Math.floorMod(CalendarUnit.SECOND.number(clock), 60L)),
                    TIME),
            function("epoch", call -> epoch(call, Type.decimal(18, 6), 1), TIME));

    static final List<SqlFunction> FUNCTIONS = List.of(
            function("date_part", TimeFields::datePart, CONSTANT_TEXT, TIME),
            function("epoch_ms", call -> epoch(call, Type.BIGINT, 1_000), TIME),
            function("epoch_us", call -> epoch(call, Type.BIGINT, 1), TIME),
            function("from_epoch to_timestamp from_unixtime", call -> fromEpoch(call, 6), NUMBER),
            function("from_epoch_ms", call -> fromEpoch(call, 3), NUMBER),
            function("from_epoch_us", call -> fromEpoch(call, 0), NUMBER));

    private TimeFields() {}

    private static TypedNode datePart(BoundCall call) {
        String name = call.argument(0).value().getString(0).toLowerCase(Locale.ROOT);
        List<String> names =
                FIELDS.stream().flatMap(field -> field.names().stream()).toList();
        if (!names.contains(name)) {
            throw call.argument(0).error("no field " + Messages.quote(name) + Messages.suggestion(name, names));
        }
        return FunctionRegistry.call(name, call.zone(), call.offset(), call.argument(1));
    }

    private static TypedNode ofDate(BoundCall call, ToIntFunction<LocalDate> field) {
        return ofClock(call, clock -> field.applyAsInt(WallClocks.date(clock)));
    }

    private static TypedNode ofClock(BoundCall call, LongUnaryOperator field) {
        return call.total(
                Type.INT, (in, row, out) -> out.putLong(field.applyAsLong(WallClocks.read(in[0], row, call.zone()))));
    }

    private static TypedNode epoch(BoundCall call, Type type, long microsPerUnit) {
        BoundCall ofInstant = call.with(List.of(TypeCoercion.to(Type.INSTANT, call.argument(0), call.zone())));
        return ofInstant.total(type, (in, row, out) -> out.putLong(Math.floorDiv(in[0].getLong(row), microsPerUnit)));
    }

    /** With this many places, the number's unscaled value counts microseconds. */
    private static TypedNode fromEpoch(BoundCall call, int places) {
        TypedNode micros =
                TypeCoercion.to(Type.decimal(Type.MAX_DECIMAL_DIGITS, places), call.argument(0), call.zone());
        return call.with(List.of(micros))
                .partial(
                        Type.INSTANT,
                        (in, row, out) -> out.appendLong(in[0].isWide(row) ? Long.MAX_VALUE : in[0].getLong(row)));
    }
}
