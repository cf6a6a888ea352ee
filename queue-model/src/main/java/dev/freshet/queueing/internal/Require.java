package dev.freshet.queueing.internal;

/** Checks of parameters. None lets a NaN or an infinity through. */
public final class Require {
    private Require() {}

    public static void positive(String what, double value) {
        that(value > 0 && Double.isFinite(value), what + " must be above 0 and finite, not " + value);
    }

    public static void atLeast(String what, double value, int least) {
        that(
                value >= least && Double.isFinite(value),
                what + " must be at least " + least + " and finite, not " + value);
    }

    public static void probability(String what, double value) {
        that(value >= 0 && value <= 1, what + " must be from 0 to 1, not " + value);
    }

    public static void between(String what, int value, int least, int most) {
        that(value >= least && value <= most, what + " must be from " + least + " to " + most + ", not " + value);
    }

    public static void that(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
