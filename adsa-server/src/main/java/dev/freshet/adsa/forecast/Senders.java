package dev.freshet.adsa.forecast;

import dev.freshet.engine.flow.Tally;
import dev.freshet.queueing.flow.Batcher;
import dev.freshet.queueing.flow.Cost;
import dev.freshet.queueing.flow.Source;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The senders, as their blocks show them: so many alike, each with bursts of this mean size, and a block that stays
 * open for so long after its first row.
 */
record Senders(int count, double rowsPerSecond, double burstRows, Batcher batcher) {
    /** The Java client's. Where rows carry no times, a longer gap between blocks is put down to bursts. */
    private static final double USUAL_LINGER_SECONDS = 0.001;
    /** About where the Java client cuts a block of narrow rows. */
    private static final int FULL_BLOCK_ROWS = 8_192;

    /** From one block to the next is the linger, and then the wait for the next burst. */
    static Senders of(Tallies measured) {
        int count = (int) Math.max(1, Math.round(measured.of(Figure.SLICE).meanY()));
        double rateEach = measured.rowsPerSecond() / count;
        double blockRows = Math.max(1, measured.of(Figure.BLOCK).meanX());
        Tally bursts = measured.of(Figure.BURSTS);
        double burstRows = areTimed(measured) ? 1 / bursts.yPerX() : blockRows - rateEach * USUAL_LINGER_SECONDS;
        burstRows = Math.max(1, Math.min(blockRows, burstRows));
        Batcher batcher = new Batcher(FULL_BLOCK_ROWS, (blockRows - burstRows) / rateEach);
        return new Senders(count, measured.rowsPerSecond(), burstRows, batcher);
    }

    /** Whether most rows said when they were made. */
    static boolean areTimed(Tallies measured) {
        return measured.of(Figure.BURSTS).sumX() > measured.of(Figure.BLOCK).sumX() / 2;
    }

    Senders lingering(double seconds) {
        return new Senders(count, rowsPerSecond, burstRows, new Batcher(batcher.maxRows(), seconds));
    }

    double blockRows(double scale) {
        double timed = burstRows + scale * rowsPerSecond / count * batcher.lingerSeconds();
        return Math.min(timed, batcher.maxRows() + burstRows - 1);
    }

    List<Source> at(double scale) {
        return IntStream.range(0, count)
                .mapToObj(i ->
                        new Source("(sender " + i + ")", scale * rowsPerSecond / count, burstRows, batcher, Cost.NONE))
                .toList();
    }
}
