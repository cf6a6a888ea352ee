package dev.freshet.flink.input;

import dev.freshet.connectors.file.FileOutcome;
import dev.freshet.records.block.Changes;
import java.util.List;

/** What the reading threads hand to the {@link InputSequencer}. */
sealed interface ReaderEvent {
    /** Changes, or none where only the cursor moves. */
    record Changed(String sender, List<Changes> changes, SenderOffset place) implements ReaderEvent {}

    record FileEnded(FileOutcome outcome) implements ReaderEvent {}

    record InputEnded() implements ReaderEvent {}

    record Tick() implements ReaderEvent {}

    record Failed(RuntimeException cause) implements ReaderEvent {}
}
