package dev.freshet.records.log;

import java.util.Locale;
import java.util.regex.Pattern;

/**
 * One file of a log, as far as it is durable.
 *
 * @param first the number of its first record
 * @param start where its head ends and its records start
 */
record LogSegment(long first, long start, long end) {
    private static final String SUFFIX = ".segment";
    private static final Pattern NAME = Pattern.compile("0[0-9]{18}" + Pattern.quote(SUFFIX));

    static String name(long first) {
        return String.format(Locale.ROOT, "%019d%s", first, SUFFIX);
    }

    static boolean isName(String name) {
        return NAME.matcher(name).matches();
    }

    static long firstOf(String name) {
        return Long.parseLong(name.substring(0, name.length() - SUFFIX.length()));
    }

    String name() {
        return name(first);
    }

    long recordBytes() {
        return end - start;
    }

    LogSegment endingAt(long newEnd) {
        return new LogSegment(first, start, newEnd);
    }
}
