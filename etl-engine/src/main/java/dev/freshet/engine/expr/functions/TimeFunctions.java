package dev.freshet.engine.expr.functions;

import static dev.freshet.engine.expr.functions.SqlFunction.function;
import static dev.freshet.engine.expr.typed.ParameterType.CONSTANT_TEXT;
import static dev.freshet.engine.expr.typed.ParameterType.TEXT;
import static dev.freshet.engine.expr.typed.ParameterType.TIME;
import static dev.freshet.engine.expr.typed.ParameterType.UNIT;
import static dev.freshet.engine.expr.typed.ParameterType.WHOLE;

import dev.freshet.engine.expr.typed.ParameterType;
import dev.freshet.engine.expr.typed.TypeCoercion;
import dev.freshet.engine.expr.typed.TypedNode;
import dev.freshet.engine.expr.vector.CalendarUnit;
import dev.freshet.engine.expr.vector.FailureSink;
import dev.freshet.engine.expr.vector.RowFunction;
import dev.freshet.engine.expr.vector.WallClocks;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Times;
import dev.freshet.records.type.Type;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;

/**
 * The functions that do arithmetic on dates and times, format them and parse them. For an instant, days follow the
 * zone's calendar, while hours are elapsed time.
 */
final class TimeFunctions {
    static final List<SqlFunction> FUNCTIONS = List.of(
            function("date_add dateadd timestampadd", TimeFunctions::add, UNIT, WHOLE, TIME),
            function("date_diff datediff", TimeFunctions::difference, UNIT, TIME, TIME),
            function("date_trunc", TimeFunctions::truncate, UNIT, TIME),
            function(
                    "date",
                    call -> TypeCoercion.cast(call.argument(0), Type.DATE, false, call.zone(), call.offset()),
                    ParameterType.ANY),
            function("last_day", TimeFunctions::lastDay, TIME),
            function("make_date", call -> call.partial(Type.DATE, TimeFunctions::makeDate), WHOLE, WHOLE, WHOLE),
            function("strftime", TimeFunctions::format, TIME, CONSTANT_TEXT),
            function("strptime", call -> parse(call, false), TEXT, CONSTANT_TEXT),
            function("try_strptime", call -> parse(call, true), TEXT, CONSTANT_TEXT));

    private TimeFunctions() {}

    private static TypedNode add(BoundCall call) {
        CalendarUnit unit = ParameterType.unit(call.argument(0));
        Type type = call.type(2).equals(Type.DATE) && !unit.isWholeDays() ? Type.TIMESTAMP : call.type(2);
        return call.partial(type, (in, row, out) -> {
            long amount = in[1].getLong(row);
            long before = reading(in[2], row, unit, call.zone());
            long after = unit.add(before, amount);
            out.appendLong(unit.isWholeDays() ? onCalendar(after, in[2], row, call.zone()) : after);
        });
    }

    /** How many times a new unit begins between the two. */
    private static TypedNode difference(BoundCall call) {
        CalendarUnit unit = ParameterType.unit(call.argument(0));
        List<TypedNode> ends = TypeCoercion.comparable(call.argument(1), call.argument(2), call.zone(), call.offset());
        boolean elapses = ends.get(0).type().equals(Type.INSTANT) && !unit.isWholeDays();
        return call.with(List.of(call.argument(0), ends.get(0), ends.get(1))).total(Type.BIGINT, (in, row, out) -> {
            long from = WallClocks.read(in[1], row, call.zone());
            long to =
                    elapses ? from + in[2].getLong(row) - in[1].getLong(row) : WallClocks.read(in[2], row, call.zone());
            out.putLong(unit.number(to) - unit.number(from));
        });
    }

    private static TypedNode truncate(BoundCall call) {
        CalendarUnit unit = ParameterType.unit(call.argument(0));
        Type type = call.type(1);
        return call.strict(type, type.equals(Type.INSTANT), (in, row, out) -> {
            long clock = WallClocks.read(in[1], row, call.zone());
            long start = unit.start(clock);
            // A day's start must not depend on the row, even where midnight comes twice.
            boolean startsDay = type.equals(Type.INSTANT) && unit.isWholeDays();
            out.appendLong(
                    startsDay ? WallClocks.instant(start, call.zone()) : onCalendar(start, in[1], row, call.zone()));
        });
    }

    /** What a unit counts on: the clock, or for an instant's hours and less, the instant itself. */
    private static long reading(Column times, int row, CalendarUnit unit, ZoneId zone) {
        return times.type().equals(Type.INSTANT) && !unit.isWholeDays()
                ? times.getLong(row)
                : WallClocks.read(times, row, zone);
    }

    /** A clock's reading in the type of a row's time. Of two instants that show it, it takes that of the same offset. */
    private static long onCalendar(long clock, Column like, int row, ZoneId zone) {
        return switch (like.type().kind()) {
            case DATE -> Math.floorDiv(clock, Times.MICROS_PER_DAY);
            case INSTANT -> WallClocks.instantNear(like.getLong(row), clock, zone);
            default -> clock;
        };
    }

    private static TypedNode lastDay(BoundCall call) {
        return call.strict(Type.DATE, call.type(0).equals(Type.INSTANT), (in, row, out) -> {
            LocalDate date = WallClocks.date(WallClocks.read(in[0], row, call.zone()));
            out.appendLong(date.withDayOfMonth(date.lengthOfMonth()).toEpochDay());
        });
    }

    private static void makeDate(Column[] in, int row, ColumnBuilder out) {
        long year = in[0].getLong(row);
        long month = in[1].getLong(row);
        long day = in[2].getLong(row);
        try {
            out.append(LocalDate.of(Math.toIntExact(year), Math.toIntExact(month), Math.toIntExact(day)));
        } catch (DateTimeException | ArithmeticException e) {
            throw new BadValueException("there is no day " + day + " in month " + month + " of " + year);
        }
    }

    private static TypedNode format(BoundCall call) {
        TimePattern pattern = PatternArgument.constant(call.argument(1), TimePattern::forWriting);
        boolean instant = call.type(0).equals(Type.INSTANT);
        if (pattern.hasOffset() && !instant) {
            throw call.argument(1).error("only an instant has an offset for %z");
        }
        return call.total(
                Type.TEXT,
                (in, row, out) -> out.appendString(pattern.format(
                        instant
                                ? Times.instant(in[0].getLong(row)).atZone(call.zone())
                                : Times.timestamp(WallClocks.read(in[0], row, call.zone())))));
    }

    private static TypedNode parse(BoundCall call, boolean orNull) {
        TimePattern pattern = PatternArgument.constant(call.argument(1), TimePattern::forReading);
        Type type = pattern.hasOffset() ? Type.INSTANT : Type.TIMESTAMP;
        RowFunction parse = (in, row, out) -> out.putLong(pattern.parse(in[0].getString(row)));
        TypedNode.Evaluator forgiving = rows -> parse.strictly(type, FailureSink.IGNORED, call.evaluate(rows));
        return orNull
                ? call.written(TypedNode.of(type, true, false, call.arguments(), forgiving))
                : call.partial(type, parse);
    }
}
