package dev.freshet.pipeline;

import static dev.freshet.records.Messages.quote;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations and sizes as users write them. A parser throws {@link IllegalArgumentException} with a message for them. */
public final class Units {
    private static final Pattern AMOUNT = Pattern.compile("([0-9]{1,18}(?:\\.[0-9]{1,9})?) ?([A-Za-z]+)");
    private static final Map<String, Long> MICROS = Map.of(
            "us", 1L, "ms", 1_000L, "s", 1_000_000L, "m", 60_000_000L, "h", 3_600_000_000L, "d", 86_400_000_000L);
    private static final Map<String, Long> BYTES = Map.of(
            "B",
            1L,
            "KiB",
            1L << 10,
            "MiB",
            1L << 20,
            "GiB",
            1L << 30,
            "TiB",
            1L << 40,
            "kB",
            1_000L,
            "MB",
            1_000_000L,
            "GB",
            1_000_000_000L,
            "TB",
            1_000_000_000_000L);
    private static final List<String> BINARY_UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB");
    /** Keeps nanoseconds within a long. */
    private static final long LARGEST = Long.MAX_VALUE / 2_000;

    private Units() {}

    public static Duration duration(String text) {
        return Duration.of(
                amount(text, MICROS, "a duration such as 50ms; the units are us, ms, s, m, h and d"),
                ChronoUnit.MICROS);
    }

    public static long size(String text) {
        return amount(text, BYTES, "a size such as 64MiB; the units are B, KiB, MiB, GiB and TiB");
    }

    public static String formatSize(long bytes) {
        int unit = Math.min(BINARY_UNITS.size() - 1, (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes | 1)) / 10);
        String amount = String.format(Locale.ROOT, "%.1f", (double) bytes / (1L << (10 * unit)));
        return amount.replace(".0", "") + BINARY_UNITS.get(unit);
    }

    static String durationPattern() {
        return pattern(MICROS);
    }

    static String sizePattern() {
        return pattern(BYTES);
    }

    private static String pattern(Map<String, Long> units) {
        return "^[0-9]+([.][0-9]+)? ?(" + String.join("|", new TreeSet<>(units.keySet())) + ")$";
    }

    private static long amount(String text, Map<String, Long> units, String expected) {
        Matcher parts = AMOUNT.matcher(text.strip());
        Long unit = parts.matches() ? units.get(parts.group(2)) : null;
        if (unit == null) {
            throw new IllegalArgumentException(quote(text) + " is not " + expected);
        }
        BigDecimal amount = new BigDecimal(parts.group(1)).multiply(BigDecimal.valueOf(unit));
        if (amount.compareTo(BigDecimal.valueOf(LARGEST)) > 0) {
            throw new IllegalArgumentException(quote(text) + " is too large");
        }
        return amount.longValue();
    }
}
