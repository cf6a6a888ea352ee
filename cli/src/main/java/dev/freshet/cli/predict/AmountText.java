package dev.freshet.cli.predict;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Figures as people read them: to three digits, which is already more than a forecast can promise. */
public final class AmountText {
    static final String UNBOUNDED = "unbounded";

    private static final MathContext DIGITS = new MathContext(3);

    private AmountText() {}

    public static String number(@Nullable Double figure) {
        if (figure == null) {
            return UNBOUNDED;
        }
        BigDecimal rounded = BigDecimal.valueOf(figure).round(DIGITS).stripTrailingZeros();
        return String.format(Locale.ROOT, "%,." + Math.min(3, Math.max(0, rounded.scale())) + "f", rounded);
    }

    public static String time(@Nullable Double seconds) {
        if (seconds == null) {
            return UNBOUNDED;
        } else if (seconds < 1) {
            return number(seconds * 1e3) + " ms";
        } else if (seconds < 120) {
            return number(seconds) + " s";
        }
        return seconds < 7_200 ? number(seconds / 60) + " min" : number(seconds / 3_600) + " h";
    }

    static String percent(double share) {
        return String.format(Locale.ROOT, "%,.0f%%", 100 * share);
    }
}
