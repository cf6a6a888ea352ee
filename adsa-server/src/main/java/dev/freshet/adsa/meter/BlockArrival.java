package dev.freshet.adsa.meter;

import dev.freshet.records.block.Changes;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.pack.Column;

/**
 * A block as the engine takes it. Its rows are timed if their source times are a moment old, and so tell when they were
 * handed to the sender; if not, they count as made when they were staged.
 *
 * @param bursts the distinct source times of timed rows, or else 0
 * @param meanMadeMicros when its rows were made, on average
 * @param oneMadeMicros when one of them was, which stands for all in percentiles
 */
record BlockArrival(long position, int rows, int bursts, long meanMadeMicros, long oneMadeMicros, long takenMicros) {
    /** An older time is that of a business event or of a backlog, and no measure of a sender's batching. */
    private static final long OLDEST_MICROS = 10_000_000;

    /** As a fraction of 2⁶⁴. Its multiples spread evenly, so they pick a row as well as chance would. */
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    static BlockArrival of(LogEntry entry, long nowMicros) {
        int rows = 0;
        for (Changes changes : entry.changes()) {
            rows += changes.rows().size();
        }
        long staged = entry.stagedMicros();
        int picked = rows == 0 ? 0 : Math.floorMod((entry.position() * GOLDEN_RATIO) >>> 32, rows);
        long pickedAge = 0;
        long ages = 0;
        int bursts = 0;
        for (Changes changes : entry.changes()) {
            Column times = changes.notes().column(Changes.SOURCE_TIME);
            long previous = -1;
            for (int row = 0; row < times.size(); row++) {
                long age = times.isNull(row) ? -1 : staged - times.getLong(row);
                if (age < 0 || age > OLDEST_MICROS) {
                    return new BlockArrival(entry.position(), rows, 0, staged, staged, nowMicros);
                }
                ages += age;
                bursts += age == previous ? 0 : 1;
                pickedAge = picked-- == 0 ? age : pickedAge;
                previous = age;
            }
        }
        return new BlockArrival(
                entry.position(), rows, bursts, staged - ages / Math.max(1, rows), staged - pickedAge, nowMicros);
    }
}
