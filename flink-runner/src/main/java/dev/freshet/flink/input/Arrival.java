package dev.freshet.flink.input;

import dev.freshet.connectors.file.FileOutcome;
import dev.freshet.records.block.Changes;
import java.util.List;

/** What the reading threads hand to the {@link Sequencer}. */
sealed interface Arrival {
    /** Changes, or none where only the cursor moves. */
    record Changed(String sender, List<Changes> changes, Place place) implements Arrival {}

    record FileEnded(FileOutcome outcome) implements Arrival {}

    record InputEnded() implements Arrival {}

    record Tick() implements Arrival {}

    record Failed(RuntimeException cause) implements Arrival {}
}
