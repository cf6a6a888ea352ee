package dev.freshet.records.block;

import java.util.List;
import java.util.Optional;

/**
 * One position of the log, as the engine sees it. The engine's results depend on these and on nothing else.
 *
 * @param position counts from 1, with no gaps; 0 stands for "before everything"
 * @param stagedMicros when the staging area took it; never less than the entry before
 * @param presentMicros what the clock showed then. It is the staged time unless the clock was well behind the log
 * @param endsTransaction whether a commit may end here. The fragments of a large transaction lie one after another
 * @param changes at most one for each source; none in a clock tick or an instruction
 */
public record LogEntry(
        long position,
        long stagedMicros,
        long presentMicros,
        boolean endsTransaction,
        List<Changes> changes,
        Optional<Instruction> instruction) {
    public LogEntry {
        changes = List.copyOf(changes);
    }

    public LogEntry(
            long position,
            long stagedMicros,
            boolean endsTransaction,
            List<Changes> changes,
            Optional<Instruction> instruction) {
        this(position, stagedMicros, stagedMicros, endsTransaction, changes, instruction);
    }

    public LogEntry(long position, long stagedMicros, boolean endsTransaction, List<Changes> changes) {
        this(position, stagedMicros, endsTransaction, changes, Optional.empty());
    }

    public static LogEntry of(long position, long stagedMicros, Instruction instruction) {
        return new LogEntry(position, stagedMicros, true, List.of(), Optional.of(instruction));
    }

    public static LogEntry tick(long position, long stagedMicros) {
        return new LogEntry(position, stagedMicros, true, List.of());
    }

    public LogEntry atPresent(long micros) {
        return new LogEntry(position, stagedMicros, micros, endsTransaction, changes, instruction);
    }

    public boolean isTick() {
        return changes.isEmpty() && instruction.isEmpty();
    }
}
