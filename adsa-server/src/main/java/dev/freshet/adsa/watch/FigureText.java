package dev.freshet.adsa.watch;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Figures as people read them. A missing one is a dash. */
public final class FigureText {
    private FigureText() {}

    public static String duration(@Nullable Double seconds) {
        if (seconds == null) {
            return "-";
        } else if (seconds < 1) {
            return rounded(seconds * 1_000) + " ms";
        } else if (seconds < 120) {
            return rounded(seconds) + " s";
        } else if (seconds < 7_200) {
            return rounded(seconds / 60) + " min";
        }
        return seconds < 172_800 ? rounded(seconds / 3_600) + " h" : rounded(seconds / 86_400) + " d";
    }

    public static String rounded(double number) {
        return String.format(Locale.ROOT, number == Math.rint(number) || number >= 9.95 ? "%,.0f" : "%.1f", number);
    }

    public static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    public static String percent(double share) {
        return Math.round(share * 100) + "%";
    }

    public static String bytes(long bytes) {
        int power = Math.min(4, (63 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10);
        return rounded(bytes / Math.pow(1024, power)) + " " + new String[] {"B", "KiB", "MiB", "GiB", "TiB"}[power];
    }
}
