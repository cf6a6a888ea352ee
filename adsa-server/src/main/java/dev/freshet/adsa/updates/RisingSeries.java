package dev.freshet.adsa.updates;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;

/**
 * The history of a number that never falls. Samples are thinned as they age, so years fit in a few thousand, and the
 * gap that thinning leaves between two is at most a fiftieth of their age.
 */
final class RisingSeries {
    private static final int AGE_PER_GAP = 50;
    private static final int SAMPLES_PER_THINNING = 256;

    private record Sample(long nanos, long value) {}

    private List<Sample> samples = new ArrayList<>();
    private int thinAtSize = SAMPLES_PER_THINNING;

    /** Adds a sample that is no earlier than the others. A value below the latest counts as the latest. */
    void add(long nanos, long value) {
        int size = samples.size();
        Sample sample = new Sample(nanos, Math.max(value, latest().orElse(value)));
        if (size >= 2 && samples.get(size - 2).value() == sample.value()) {
            samples.set(size - 1, sample);
        } else {
            samples.add(sample);
        }
        if (samples.size() >= thinAtSize) {
            thin(nanos);
        }
    }

    OptionalLong latest() {
        return valueAt(Long.MAX_VALUE);
    }

    /** The value of the last sample that is no later than this. */
    OptionalLong valueAt(long nanos) {
        int count = countWhile(sample -> sample.nanos() <= nanos);
        return count == 0
                ? OptionalLong.empty()
                : OptionalLong.of(samples.get(count - 1).value());
    }

    OptionalLong lastNanosAtMost(long value) {
        return nanosOf(countWhile(sample -> sample.value() <= value) - 1);
    }

    OptionalLong firstNanosAbove(long value) {
        return nanosOf(countWhile(sample -> sample.value() <= value));
    }

    int size() {
        return samples.size();
    }

    private OptionalLong nanosOf(int index) {
        return index < 0 || index >= samples.size()
                ? OptionalLong.empty()
                : OptionalLong.of(samples.get(index).nanos());
    }

    /** A binary search, for a test that holds for the first samples and for no later one. */
    private int countWhile(Predicate<Sample> test) {
        int low = 0;
        int high = samples.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (test.test(samples.get(middle))) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private void thin(long nowNanos) {
        List<Sample> kept = new ArrayList<>(List.of(samples.get(0)));
        for (int i = 1; i < samples.size() - 1; i++) {
            long nextNanos = samples.get(i + 1).nanos();
            if (nextNanos - kept.get(kept.size() - 1).nanos() > (nowNanos - nextNanos) / AGE_PER_GAP) {
                kept.add(samples.get(i));
            }
        }
        kept.add(samples.get(samples.size() - 1));
        samples = kept;
        thinAtSize = kept.size() + SAMPLES_PER_THINNING;
    }
}
