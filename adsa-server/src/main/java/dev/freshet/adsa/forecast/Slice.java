package dev.freshet.adsa.forecast;

import java.util.Collection;
import java.util.HashSet;
import java.util.LongSummaryStatistics;
import java.util.Set;
import org.HdrHistogram.Histogram;

/** About a second of measurement. A fit is the sum of the latest slices. */
final class Slice {
    /** So many senders are as good as any more: their blocks, taken together, come at random. */
    private static final int MOST_SENDERS = 64;

    private static final int SIGNIFICANT_DIGITS = 2;

    final Tallies tallies = new Tallies();
    long beganMicros;
    /** Whether it saw a backlog from an outage, a halt or an earlier run, which says nothing of the steady state. */
    boolean disturbed;

    private final Histogram agesMicros = new Histogram(SIGNIFICANT_DIGITS);
    private final Set<String> senders = new HashSet<>();

    Slice(long beganMicros) {
        this.beganMicros = beganMicros;
    }

    void heard(String sender) {
        if (senders.size() < MOST_SENDERS) {
            senders.add(sender);
        }
    }

    void loaded(long rows, long ageMicros) {
        agesMicros.recordValueWithCount(Math.max(0, ageMicros), rows);
    }

    boolean hasLoaded() {
        return agesMicros.getTotalCount() > 0;
    }

    void end(long nowMicros) {
        tallies.of(Figure.SLICE).add(Math.max(1, nowMicros - beganMicros) / 1e6, senders.size());
        senders.clear();
    }

    static Fit sum(String planDigest, Collection<Slice> slices, long nowMicros) {
        Tallies all = new Tallies();
        Histogram ages = new Histogram(SIGNIFICANT_DIGITS);
        LongSummaryStatistics rates = new LongSummaryStatistics();
        for (Slice slice : slices) {
            all.add(slice.tallies);
            ages.add(slice.agesMicros);
            rates.accept(Math.round(slice.tallies.rowsPerSecond()));
        }
        Fit.Summary summary = new Fit.Summary(
                nowMicros / 1_000,
                ages.getValueAtPercentile(99),
                slices.isEmpty() ? 0 : rates.getMin(),
                slices.isEmpty() ? 0 : rates.getMax());
        return new Fit(planDigest, summary, all);
    }
}
