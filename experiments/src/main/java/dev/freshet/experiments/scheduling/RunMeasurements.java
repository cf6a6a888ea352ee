package dev.freshet.experiments.scheduling;

import dev.freshet.experiments.rig.RunSamples;
import java.util.EnumMap;
import java.util.Map;

/** The time and queue memory of several runs. */
final class RunMeasurements {
    /** What is noted of each run. */
    enum Measure {
        TIME("time", "ms"),
        MEAN_MEMORY("mean memory", "MiB"),
        PEAK_MEMORY("peak memory", "MiB");

        private static final double MEBIBYTE = 1 << 20;

        final String label;
        final String unit;

        Measure(String label, String unit) {
            this.label = label;
            this.unit = unit;
        }

        private double of(Workload.Run run) {
            return switch (this) {
                case TIME -> run.nanos() / 1e6;
                case MEAN_MEMORY -> run.statistics().meanQueueBytes() / MEBIBYTE;
                case PEAK_MEMORY -> run.statistics().peakQueueBytes() / MEBIBYTE;
            };
        }
    }

    private final Map<Measure, RunSamples> samples = new EnumMap<>(Measure.class);

    void add(Workload.Run run) {
        for (Measure measure : Measure.values()) {
            of(measure).add(measure.of(run));
        }
    }

    RunSamples of(Measure measure) {
        return samples.computeIfAbsent(measure, absent -> new RunSamples());
    }
}
