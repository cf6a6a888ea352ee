package dev.freshet.formats.values;

import dev.freshet.records.Messages;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.ValueDomain;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Times;
import dev.freshet.records.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Times that are written as a count of some unit since 1970. */
final class EpochCounts {
    private static final Pattern COUNT = Pattern.compile("-?\\d{1,20}(\\.\\d{1,20})?([eE]\\+?\\d\\d?)?");
    /** Seconds have had nine digits since 1973. Fewer are likelier a date without separators, or a mistake. */
    private static final Pattern LIKELY_COUNT = Pattern.compile("-?(\\d{9,19})(\\.\\d+)?");

    private static final List<String> UNITS = List.of("seconds", "millis", "micros", "nanos");
    private static final int NANO_PLACES = 3;

    private EpochCounts() {}

    static boolean isCount(String text) {
        return COUNT.matcher(text).matches();
    }

    /** Appends the time, cut to the microsecond. A timestamp counts on its own clock, which has no zone. */
    static void append(String count, ChronoUnit unit, ColumnBuilder column) {
        long micros;
        try {
            micros = new BigDecimal(count)
                    .multiply(BigDecimal.valueOf(unit.getDuration().toNanos(), NANO_PLACES))
                    .setScale(0, RoundingMode.FLOOR)
                    .longValueExact();
        } catch (ArithmeticException e) {
            throw outOfRange(count, unit);
        }
        if (!ValueDomain.contains(Type.INSTANT, micros)) {
            throw outOfRange(count, unit);
        } else if (column.type().kind() != Type.Kind.DATE) {
            column.putLong(micros);
        } else if (micros % Times.MICROS_PER_DAY == 0) {
            column.putLong(micros / Times.MICROS_PER_DAY);
        } else {
            throw new BadValueException(Messages.quote(count) + " is not midnight in UTC, so it is no date");
        }
    }

    /** Why the value cannot be read without a setting, else null. */
    static @Nullable String doubt(String text, String column) {
        Matcher count = LIKELY_COUNT.matcher(text);
        if (!count.matches()) {
            return null;
        }
        // The unit that puts the time between 1973 and 5138 is only a suggestion.
        String unit = UNITS.get((count.group(1).length() - 9) / 3);
        return Messages.quote(text) + " may count " + unit + " since 1970, or another unit; set time_units: {" + column
                + ": " + unit + "} in the source's format";
    }

    private static BadValueException outOfRange(String count, ChronoUnit unit) {
        return new BadValueException(Messages.quote(count) + " " + unit.name().toLowerCase(Locale.ROOT)
                + " since 1970 are outside the years 1 to 9999; check time_units");
    }
}
