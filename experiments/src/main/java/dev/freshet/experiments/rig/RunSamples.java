package dev.freshet.experiments.rig;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** One figure from several runs. */
public final class RunSamples {
    private final List<Double> values = new ArrayList<>();

    public void add(double value) {
        values.add(value);
        Collections.sort(values);
    }

    public double median() {
        return (values.get((values.size() - 1) / 2) + values.get(values.size() / 2)) / 2;
    }

    public double least() {
        return values.get(0);
    }

    public double greatest() {
        return values.get(values.size() - 1);
    }

    /** The median, then the range that holds the true one 19 times in 20, whatever the distribution. */
    public String formatWithConfidence(String number) {
        int outside = (int) Math.max(0, values.size() / 2.0 - 0.98 * Math.sqrt(values.size()) - 0.5);
        return String.format(
                Locale.ROOT,
                number + " (" + number + " to " + number + ")",
                median(),
                values.get(outside),
                values.get(values.size() - 1 - outside));
    }

    /** As {@link #format(String)}, with places only for small figures. */
    public String format() {
        return format(median() < 10 ? "%.2f" : median() < 100 ? "%.1f" : "%,.0f");
    }

    /** The median, then the least and the greatest, each in a format such as {@code %.2f}. */
    public String format(String number) {
        return String.format(
                Locale.ROOT, number + " (" + number + " to " + number + ")", median(), least(), greatest());
    }
}
