package dev.freshet.pipeline.sections;

import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.Setting;
import dev.freshet.records.Heap;
import dev.freshet.records.type.Limits;
import java.time.Duration;

/**
 * The {@code engine} section. None of it changes a result.
 *
 * @param packSize the most rows that an operator gets at a call
 * @param timeSlot how long an operator may keep a worker under {@link Policy#MINIMUM_MEMORY}
 * @param memoryBytes what all queues together may hold
 */
public record EngineSettings(Policy policy, int workers, int packSize, Duration timeSlot, long memoryBytes) {
    /** How the scheduler picks the next operator. */
    public enum Policy {
        ROUND_ROBIN,
        MINIMUM_COST,
        MINIMUM_MEMORY;

        /** Reads what {@link #toString} writes, or throws {@link IllegalArgumentException} with a message for the user. */
        public static Policy parse(String text) {
            return Setting.choice(Policy.class, text);
        }

        @Override
        public String toString() {
            return Setting.spelling(this);
        }
    }

    public static final EngineSettings DEFAULTS = new EngineSettings(
            Policy.MINIMUM_COST,
            Math.min(8, Runtime.getRuntime().availableProcessors()),
            4_096,
            Duration.ofMillis(5),
            Heap.fit(16 << 20));

    static final Form FORM = Form.keys()
            .optional("policy", Form.choice(Policy.class), "How the scheduler picks the next step.")
            .optional("workers", Form.integer(), "The threads that run steps.")
            .optional("pack_size", Form.integer(), "The most rows that a step gets at a call.")
            .optional("time_slot", Form.duration(), "How long a step may keep a worker under minimum-memory.")
            .optional("memory", Form.size(), "What all queues together may hold.");

    public EngineSettings withPolicy(Policy other) {
        return new EngineSettings(other, workers, packSize, timeSlot, memoryBytes);
    }

    static EngineSettings read(Setting engine) {
        return new EngineSettings(
                engine.find("policy").map(policy -> policy.choice(Policy.class)).orElse(DEFAULTS.policy),
                engine.find("workers").map(workers -> workers.integer(1, 256)).orElse(DEFAULTS.workers),
                engine.find("pack_size")
                        .map(rows -> rows.integer(1, Limits.MAX_PACK_ROWS))
                        .orElse(DEFAULTS.packSize),
                engine.find("time_slot").map(Setting::duration).orElse(DEFAULTS.timeSlot),
                engine.find("memory").map(memory -> memory.size(1)).orElse(DEFAULTS.memoryBytes));
    }
}
