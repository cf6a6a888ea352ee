package dev.freshet.experiments.scheduling;

import dev.freshet.pipeline.sections.EngineSettings;
import dev.freshet.pipeline.sections.EngineSettings.Policy;
import java.time.Duration;

/** The sizes and workers under which policies are compared. */
enum EngineSetup {
    /** Entries as {@code freshet load} cuts them, and the engine's default sizes. */
    ONE_WORKER("1 worker", 1, 4_096, EngineSettings.DEFAULTS.packSize(), EngineSettings.DEFAULTS.memoryBytes()),
    TWO_WORKERS("2 workers", 2, 4_096, EngineSettings.DEFAULTS.packSize(), EngineSettings.DEFAULTS.memoryBytes()),
    /**
     * The thesis runs one operator at a time, and its readers fill a queue with 100 packs of 400 rows. One large entry
     * does the same. The budget is lifted, since an overrun would take the choice from the policy.
     */
    THESIS("thesis sizes", 1, 40_000, 400, 1 << 30);

    final int entryRows;
    private final String label;
    private final int workers;
    private final int packSize;
    private final long memoryBytes;

    EngineSetup(String label, int workers, int entryRows, int packSize, long memoryBytes) {
        this.label = label;
        this.workers = workers;
        this.entryRows = entryRows;
        this.packSize = packSize;
        this.memoryBytes = memoryBytes;
    }

    EngineSettings settings(Policy policy) {
        return settings(policy, EngineSettings.DEFAULTS.timeSlot());
    }

    EngineSettings settings(Policy policy, Duration timeSlot) {
        return new EngineSettings(policy, workers, packSize, timeSlot, memoryBytes);
    }

    @Override
    public String toString() {
        return label;
    }
}
