package dev.freshet.records.pack;

import static dev.freshet.records.type.Times.MICROS_PER_DAY;
import static dev.freshet.records.type.Times.MICROS_PER_SECOND;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Decimals;
import dev.freshet.records.type.Times;
import dev.freshet.records.type.Type;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** ISO 8601 dates and times, read by hand because {@code DateTimeFormatter} makes several objects for each. */
final class TimeParser {
    private static final int MINUTES_LENGTH = "2026-02-03T09:00".length();
    private static final int MICRO_DIGITS = 6;

    private TimeParser() {}

    static long date(byte[] text, int from, int to) {
        long day = QuickParser.date(text, from, to);
        if (day == QuickParser.NOT_PLAIN) {
            throw TextParser.isNot("a date such as 2026-02-03", text, from, to);
        }
        return day;
    }

    /** Reads a date, then optionally {@code T} or a space, {@code hh:mm[:ss[.fraction]]} and an offset. */
    static long time(byte[] text, int from, int to, Type type, ZoneId zone, boolean cutsNanos) {
        long day = QuickParser.date(text, from, Math.min(to, from + QuickParser.DATE_LENGTH));
        if (day == QuickParser.NOT_PLAIN) {
            throw notATime(text, from, to);
        }
        long micros = day * MICROS_PER_DAY;
        int at = from + QuickParser.DATE_LENGTH;
        if (at < to) {
            if (to - from < MINUTES_LENGTH || (text[at] != 'T' && text[at] != ' ') || text[at + 3] != ':') {
                throw notATime(text, from, to);
            }
            int hour = twoDigits(text, at + 1);
            int minute = twoDigits(text, at + 4);
            at = from + MINUTES_LENGTH;
            boolean hasSeconds = to - at >= 3 && text[at] == ':';
            int second = hasSeconds ? twoDigits(text, at + 1) : 0;
            if ((hour | minute | second) < 0 || hour > 23 || minute > 59 || second > 59) {
                throw notATime(text, from, to);
            }
            micros += ((hour * 60L + minute) * 60 + second) * MICROS_PER_SECOND;
            at += hasSeconds ? 3 : 0;
            if (hasSeconds && to - at >= 2 && text[at] == '.' && isDigit(text[at + 1])) {
                int place = 0;
                for (at++; at < to && isDigit(text[at]); at++) {
                    if (++place <= MICRO_DIGITS) {
                        micros += (text[at] - '0') * Decimals.powerOfTen(MICRO_DIGITS - place);
                    } else if (text[at] != '0' && !cutsNanos) {
                        throw TextParser.isNot("a whole number of microseconds", text, from, to);
                    }
                }
            }
        }
        boolean instant = type.kind() == Type.Kind.INSTANT;
        if (at == to) {
            return instant
                    ? micros - Times.onlyOffset(Times.timestamp(micros), zone).getTotalSeconds() * MICROS_PER_SECOND
                    : micros;
        }
        long utc = micros - offset(text, from, at, to).getTotalSeconds() * MICROS_PER_SECOND;
        return instant
                ? utc
                : utc + zone.getRules().getOffset(Times.instant(utc)).getTotalSeconds() * MICROS_PER_SECOND;
    }

    private static ZoneOffset offset(byte[] text, int from, int at, int to) {
        if (to - at == 1 && text[at] == 'Z') {
            return ZoneOffset.UTC;
        }
        String offset = new String(text, at, to - at, UTF_8).strip();
        try {
            return offset.equals("UTC") ? ZoneOffset.UTC : ZoneOffset.of(offset);
        } catch (DateTimeException e) {
            throw notATime(text, from, to);
        }
    }

    /** The number, or -1. */
    private static int twoDigits(byte[] text, int at) {
        return isDigit(text[at]) && isDigit(text[at + 1]) ? (text[at] - '0') * 10 + text[at + 1] - '0' : -1;
    }

    private static boolean isDigit(byte b) {
        return b >= '0' && b <= '9';
    }

    private static BadValueException notATime(byte[] text, int from, int to) {
        return TextParser.isNot("a time such as 2026-02-03T09:00:00", text, from, to);
    }
}
