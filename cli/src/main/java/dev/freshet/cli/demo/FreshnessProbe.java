package dev.freshet.cli.demo;

import dev.freshet.records.FreshetException;
import dev.freshet.regulator.FlowRegulator;
import java.util.Locale;
import org.HdrHistogram.Histogram;

/** Samples freshness: the time from a change's call at the source until the warehouse has confirmed its commit. */
public final class FreshnessProbe implements AutoCloseable {
    private static final long PAUSE_MILLIS = 10;
    private static final int SIGNIFICANT_DIGITS = 2;

    private final Histogram recentMicros = new Histogram(SIGNIFICANT_DIGITS);
    private final Histogram allMicros = new Histogram(SIGNIFICANT_DIGITS);
    private final Thread sampler;
    private volatile long lastSentNanos = System.nanoTime();

    public FreshnessProbe(FlowRegulator regulator) {
        sampler = new Thread(() -> sample(regulator), "freshet-demo-probe");
        sampler.setDaemon(true);
        sampler.start();
    }

    /** Says that the source has just made a change. */
    public void sent() {
        lastSentNanos = System.nanoTime();
    }

    /** The median since the last call. */
    public synchronized String recent() {
        String median = recentMicros.getTotalCount() == 0 ? "..." : millis(recentMicros, 50);
        recentMicros.reset();
        return median;
    }

    public synchronized String overall() {
        return "median " + millis(allMicros, 50) + ", p99 " + millis(allMicros, 99);
    }

    @Override
    public void close() {
        sampler.interrupt();
    }

    private void sample(FlowRegulator regulator) {
        try {
            while (true) {
                Thread.sleep(PAUSE_MILLIS);
                long sentNanos = lastSentNanos;
                regulator.awaitLoaded();
                record((System.nanoTime() - sentNanos) / 1_000);
            }
        } catch (InterruptedException | FreshetException closed) {
            // The shop's own thread reports a failure of the regulator.
        }
    }

    private synchronized void record(long micros) {
        recentMicros.recordValue(micros);
        allMicros.recordValue(micros);
    }

    private static String millis(Histogram micros, double percentile) {
        return String.format(Locale.ROOT, "%.0f ms", micros.getValueAtPercentile(percentile) / 1e3);
    }
}
