package dev.freshet.engine.expr.functions;

import static java.time.temporal.ChronoField.AMPM_OF_DAY;
import static java.time.temporal.ChronoField.CLOCK_HOUR_OF_AMPM;
import static java.time.temporal.ChronoField.DAY_OF_MONTH;
import static java.time.temporal.ChronoField.DAY_OF_WEEK;
import static java.time.temporal.ChronoField.DAY_OF_YEAR;
import static java.time.temporal.ChronoField.HOUR_OF_DAY;
import static java.time.temporal.ChronoField.MINUTE_OF_HOUR;
import static java.time.temporal.ChronoField.MONTH_OF_YEAR;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.time.temporal.ChronoField.SECOND_OF_MINUTE;
import static java.time.temporal.ChronoField.YEAR;

import dev.freshet.records.Messages;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Times;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.SignStyle;
import java.time.format.TextStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** A pattern in the style of C's strftime, such as {@code %d/%m/%Y %H:%M}. Names are in English. */
final class TimePattern {
    /** Two digits stand for this year or one of the 99 after it, as in POSIX. */
    private static final int FIRST_SHORT_YEAR = 1969;

    private final String source;
    private final boolean reading;
    private final Set<Character> codes = new HashSet<>();
    private final DateTimeFormatter formatter;

    private TimePattern(String source, boolean reading) {
        this.source = source;
        this.reading = reading;
        DateTimeFormatterBuilder out = new DateTimeFormatterBuilder().parseCaseInsensitive();
        append(source, out);
        if (reading) {
            appendDefaults(out);
        }
        if (codes.isEmpty()) {
            throw new BadValueException(
                    Messages.quote(source) + " has no field; write a pattern such as '%Y-%m-%d %H:%M'");
        }
        this.formatter = out.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
    }

    static TimePattern forWriting(String source) {
        return new TimePattern(source, false);
    }

    static TimePattern forReading(String source) {
        return new TimePattern(source, true);
    }

    boolean hasOffset() {
        return has("z");
    }

    String format(TemporalAccessor time) {
        return formatter.format(time);
    }

    /** The microseconds of a timestamp, or of an instant if the pattern has an offset. */
    long parse(String text) {
        try {
            TemporalAccessor time = formatter.parse(text.strip());
            return hasOffset() ? Times.micros(Instant.from(time)) : Times.micros(LocalDateTime.from(time));
        } catch (DateTimeException e) {
            throw new BadValueException(Messages.quote(text) + " is not a time in the form " + Messages.quote(source));
        }
    }

    private void append(String pattern, DateTimeFormatterBuilder out) {
        int at = 0;
        while (at < pattern.length()) {
            char c = pattern.charAt(at++);
            if (c != '%') {
                out.appendLiteral(c);
            } else if (at == pattern.length()) {
                throw new BadValueException("the pattern ends in %; write %% for a percent sign");
            } else {
                char code = pattern.charAt(at++);
                // A number may lack its leading zeros, unless it touches another, as in %Y%m%d.
                boolean alone = !pattern.startsWith("%", at) && !pattern.startsWith("%", at - 4);
                appendField(code, reading && alone, out);
                codes.add(code);
            }
        }
    }

    private void appendField(char code, boolean anyWidth, DateTimeFormatterBuilder out) {
        switch (code) {
            case 'Y' -> out.appendValue(YEAR, 4, reading ? 4 : 5, SignStyle.NOT_NEGATIVE);
            case 'y' -> out.appendValueReduced(YEAR, 2, 2, FIRST_SHORT_YEAR);
            case 'm' -> number(MONTH_OF_YEAR, 2, anyWidth, out);
            case 'd' -> number(DAY_OF_MONTH, 2, anyWidth, out);
            case 'j' -> number(DAY_OF_YEAR, 3, anyWidth, out);
            case 'H' -> number(HOUR_OF_DAY, 2, anyWidth, out);
            case 'I' -> number(CLOCK_HOUR_OF_AMPM, 2, anyWidth, out);
            case 'M' -> number(MINUTE_OF_HOUR, 2, anyWidth, out);
            case 'S' -> number(SECOND_OF_MINUTE, 2, anyWidth, out);
            case 'f' -> out.appendFraction(NANO_OF_SECOND, anyWidth ? 1 : 6, 6, false);
            case 'p' -> out.appendText(AMPM_OF_DAY, TextStyle.SHORT);
            case 'b' -> out.appendText(MONTH_OF_YEAR, TextStyle.SHORT);
            case 'B' -> out.appendText(MONTH_OF_YEAR, TextStyle.FULL);
            case 'a' -> out.appendText(DAY_OF_WEEK, TextStyle.SHORT);
            case 'A' -> out.appendText(DAY_OF_WEEK, TextStyle.FULL);
            case 'z' -> out.appendPattern(reading ? "[XXX][X]" : "xxx");
            case 'F' -> append("%Y-%m-%d", out);
            case 'T' -> append("%H:%M:%S", out);
            case '%' -> out.appendLiteral('%');
            default ->
                throw new BadValueException("no field " + Messages.quote("%" + code)
                        + "; choose from %Y %y %m %d %j %H %I %M %S %f %p %b %B %a %A %z %F %T");
        }
    }

    private static void number(ChronoField field, int digits, boolean anyWidth, DateTimeFormatterBuilder out) {
        out.appendValue(field, anyWidth ? 1 : digits, digits, SignStyle.NOT_NEGATIVE);
    }

    private void appendDefaults(DateTimeFormatterBuilder out) {
        if (!has("Yy")) {
            throw new BadValueException("a pattern to read by needs a year, as in '%d/%m/%Y'");
        } else if (has("I") && !has("p")) {
            throw new BadValueException("%I counts to 12 and needs %p; %H counts to 24");
        }
        if (!has("j")) {
            out.parseDefaulting(MONTH_OF_YEAR, 1).parseDefaulting(DAY_OF_MONTH, 1);
        }
        if (!has("I")) {
            out.parseDefaulting(HOUR_OF_DAY, 0);
        }
        out.parseDefaulting(MINUTE_OF_HOUR, 0).parseDefaulting(SECOND_OF_MINUTE, 0);
    }

    private boolean has(String anyOfCodes) {
        return anyOfCodes.chars().anyMatch(code -> codes.contains((char) code));
    }
}
