package dev.freshet.formats.values;

import dev.freshet.records.Messages;
import dev.freshet.records.pack.TextParser;
import dev.freshet.records.spec.FileFormat.DateOrder;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Type;
import java.time.Month;
import java.time.YearMonth;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a file writes dates and times other than by ISO 8601. A date such as {@code 03/04/2026} is read only in the order
 * that the user gave, or that the file's other dates show.
 */
public final class DateSpelling {
    private static final int LONGEST = 100;
    private static final int MONTHS = 12;
    /** As in POSIX, a two-digit year from this one on is of the last century. */
    private static final int FIRST_OLD_YEAR = 69;

    /** Oracle's RR format starts the last century here. */
    private static final int FIRST_OLD_YEAR_OF_ORACLE = 50;

    private static final String TIME =
            "(?:(?:T|,? +(?:at )?)(?<hour>\\d{1,2})(?::(?<minute>\\d\\d)(?<second>:\\d\\d(?:[.,]\\d+)?)?)?"
                    + " ?(?<half>[ap]\\.?m\\.?(?![a-z]))? ?(?<offset>Z(?![a-z])|(?:UTC|GMT)?[+-][\\d:]+)?"
                    + " ?(?:\\[?(?<zone>[a-z][\\w/+-]*)]?(?: [a-z]{3,4})?|(?<=[+-]\\d{4} )\\([a-z ]+\\))?)?";
    private static final Pattern PARTS = Pattern.compile(
            "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\\.?,? +)?"
                    + "(?<first>\\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?(?<separator>[-/.]|\\.? +)"
                    + "(?<middle>\\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?(?:[-/.]|[.,]? +)(?<last>\\d{1,4})" + TIME,
            Pattern.CASE_INSENSITIVE);
    private static final Pattern MIDNIGHT = Pattern.compile("(T00:00(:00(\\.0+)?)?(Z|[+-][\\d:]+)?)?");
    private static final Pattern ORACLE_DATE = Pattern.compile("\\d\\d-[A-Z]{3}-\\d\\d\\b");

    /** Another spelling, and how to put it in one that {@link #PARTS} takes. */
    private record Rewrite(Pattern from, String to) {
        Rewrite(String from, String to) {
            this(Pattern.compile(from, Pattern.CASE_INSENSITIVE), to);
        }

        /** Empty unless the text is in this spelling. */
        String apply(String text) {
            Matcher whole = from.matcher(text);
            return whole.matches() ? whole.replaceFirst(to) : "";
        }
    }

    private static final String COMPACT = "((?:19|20)\\d\\d)(\\d\\d)(\\d\\d)";
    private static final List<Rewrite> REWRITES = List.of(
            new Rewrite(COMPACT, "$1-$2-$3"),
            new Rewrite(COMPACT + "T?(\\d\\d)(\\d\\d)(\\d\\d)(\\D.*|)", "$1-$2-$3T$4:$5:$6$7"),
            // Db2 writes 2026-02-03-09.00.00, and Oracle 03-FEB-26 09.00.00 AM.
            new Rewrite("(\\S+\\d\\d)[- ](\\d\\d?)\\.(\\d\\d)\\.(\\d\\d)(\\D.*|)", "$1 $2:$3:$4$5"),
            // Web servers log 03/Feb/2026:09:00:00 +0100.
            new Rewrite("(\\d\\d/[a-z]{3}/\\d{4}):(.*)", "$1 $2"),
            // Unix and Java print Tue Feb 3 09:00:00 CET 2026.
            new Rewrite("[a-z]{3} ([a-z]{3} +\\d\\d?) (\\d\\d:.*) (\\d{4})", "$1 $3 $2"));

    private final @Nullable DateOrder order;
    private final boolean declared;
    /** Whether both orders were seen, so that neither can be assumed. */
    private final boolean mixed;

    private DateSpelling(@Nullable DateOrder order, boolean declared, boolean mixed) {
        this.order = order;
        this.declared = declared;
        this.mixed = mixed;
    }

    public static DateSpelling detect(@Nullable DateOrder declared, List<String> samples) {
        if (declared != null) {
            return new DateSpelling(declared, true, false);
        }
        Set<DateOrder> shown = EnumSet.noneOf(DateOrder.class);
        for (String text : samples) {
            Matcher parts = parts(text);
            DateOrder only = parts != null && endsWithYear(parts) && !namesMonth(parts) ? onlyOrder(parts) : null;
            if (only != null) {
                shown.add(only);
            }
        }
        return new DateSpelling(shown.size() == 1 ? shown.iterator().next() : null, false, shown.size() > 1);
    }

    boolean recognizes(String text) {
        return parts(text) != null;
    }

    /** The value as {@link TextParser} reads it. What is no date in any spelling comes back as it is. */
    public String plain(String text, Type type) {
        Matcher parts = parts(text);
        if (parts == null) {
            return text;
        }
        DateOrder found = orderOf(text, parts);
        if (found == null) {
            throw new BadValueException(describeDoubt(text, parts));
        }
        String date = date(parts, found);
        String time = time(parts);
        if (date == null || time == null) {
            boolean byOrder = date == null && order != null && endsWithYear(parts) && !namesMonth(parts);
            throw new BadValueException(Messages.quote(text) + " is not a valid " + type
                    + (byOrder ? " under date_order: " + found.name().toLowerCase(Locale.ROOT) : ""));
        }
        String zone = parts.group("zone");
        if (type.kind() == Type.Kind.DATE && MIDNIGHT.matcher(time).matches()) {
            return date;
        }
        // An offset is exact, so a zone's name after it adds nothing.
        return zone == null || parts.group("offset") != null
                ? date + time
                : date + time + ZoneNames.offset(zone, date + time);
    }

    /** Why the value cannot be read without a setting, else null. */
    public @Nullable String doubt(String text) {
        Matcher parts = parts(text);
        return parts == null || orderOf(text, parts) != null ? null : describeDoubt(text, parts);
    }

    private static String describeDoubt(String text, Matcher parts) {
        return Messages.quote(text)
                + (endsWithYear(parts)
                        ? " may have its day or its month first; set date_order: dmy or date_order: mdy"
                        : " has no four-digit year; set date_order: dmy, date_order: mdy or date_order: ymd")
                + " in the source's format";
    }

    private @Nullable DateOrder orderOf(String text, Matcher parts) {
        String first = parts.group("first");
        if (isNumber(first) && first.length() > 2) {
            return DateOrder.YMD;
        } else if (!endsWithYear(parts) && !declared) {
            return isOraclesDate(text, parts) ? DateOrder.DMY : null;
        } else if (!isNumber(first)) {
            return DateOrder.MDY;
        } else if (namesMonth(parts)) {
            return endsWithYear(parts) || order != DateOrder.YMD ? DateOrder.DMY : order;
        } else if (order != null) {
            return order;
        }
        // No country puts the month first between dots. If both numbers could be, or neither is, a month, order is
        // moot.
        int one = Integer.parseInt(first);
        int other = Integer.parseInt(parts.group("middle"));
        boolean moot = one == other || Math.min(one, other) == 0 || Math.min(one, other) > MONTHS;
        DateOrder only = onlyOrder(parts);
        return only != null
                ? only
                : moot || (parts.group("separator").startsWith(".") && !mixed) ? DateOrder.DMY : null;
    }

    /** Whether it is spelled as Oracle does by default, with a year that both rules put in the same century. */
    private static boolean isOraclesDate(String text, Matcher parts) {
        int year = Integer.parseInt(parts.group("last"));
        return ORACLE_DATE.matcher(text).lookingAt() && (year < FIRST_OLD_YEAR_OF_ORACLE || year >= FIRST_OLD_YEAR);
    }

    private static @Nullable DateOrder onlyOrder(Matcher parts) {
        boolean dayFirst = date(parts, DateOrder.DMY) != null;
        boolean monthFirst = date(parts, DateOrder.MDY) != null;
        return dayFirst == monthFirst ? null : dayFirst ? DateOrder.DMY : DateOrder.MDY;
    }

    private static @Nullable Matcher parts(String text) {
        if (text.length() > LONGEST) {
            return null;
        }
        Matcher parts = PARTS.matcher(text);
        for (int next = 0; !parts.matches(); next++) {
            if (next == REWRITES.size()) {
                return null;
            }
            parts.reset(REWRITES.get(next).apply(text));
        }
        return parts;
    }

    /** The date in ISO 8601, or null if there is no such day. */
    private static @Nullable String date(Matcher parts, DateOrder order) {
        String year = parts.group(order == DateOrder.YMD ? "first" : "last");
        String day = parts.group(order == DateOrder.DMY ? "first" : order == DateOrder.MDY ? "middle" : "last");
        int month = month(parts.group(order == DateOrder.MDY ? "first" : "middle"));
        if (!isNumber(year) || year.length() % 2 != 0 || !isNumber(day) || month < 1 || month > MONTHS) {
            return null;
        }
        int written = Integer.parseInt(year);
        YearMonth within =
                YearMonth.of(year.length() > 2 ? written : written + (written < FIRST_OLD_YEAR ? 2000 : 1900), month);
        return within.isValidDay(Integer.parseInt(day))
                ? within.atDay(Integer.parseInt(day)).toString()
                : null;
    }

    /** What follows the date in ISO 8601, or null if there is no such time. */
    private static @Nullable String time(Matcher parts) {
        if (parts.group("hour") == null) {
            return "";
        }
        int hour = Integer.parseInt(parts.group("hour"));
        String half = parts.group("half");
        if (half == null ? parts.group("minute") == null : hour < 1 || hour > 12) {
            return null;
        } else if (half != null) {
            hour = hour % 12 + (Character.toLowerCase(half.charAt(0)) == 'p' ? 12 : 0);
        }
        String offset = Objects.requireNonNullElse(parts.group("offset"), "").toUpperCase(Locale.ROOT);
        return (hour < 10 ? "T0" : "T") + hour + ":" + Objects.requireNonNullElse(parts.group("minute"), "00")
                + Objects.requireNonNullElse(parts.group("second"), "").replace(',', '.')
                + offset.replace("UTC", "").replace("GMT", "");
    }

    /** The month of a number or an English name, which may be cut short; else 0. */
    private static int month(String part) {
        if (isNumber(part)) {
            return Integer.parseInt(part);
        }
        for (Month month : Month.values()) {
            if (month.name().regionMatches(true, 0, part, 0, part.length())) {
                return month.getValue();
            }
        }
        return 0;
    }

    private static boolean endsWithYear(Matcher parts) {
        return parts.group("last").length() > 2;
    }

    private static boolean namesMonth(Matcher parts) {
        return !isNumber(parts.group("first")) || !isNumber(parts.group("middle"));
    }

    private static boolean isNumber(String part) {
        return Character.isDigit(part.charAt(0));
    }
}
