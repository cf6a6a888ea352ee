package dev.freshet.adsa.forecast;

import dev.freshet.adsa.meter.MeterTallies;
import dev.freshet.adsa.meter.TalliedFigure;
import dev.freshet.engine.flow.RegressionSums;
import dev.freshet.queueing.flow.Batcher;
import dev.freshet.queueing.flow.Cost;
import dev.freshet.queueing.flow.Source;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The senders, as their blocks show them: so many alike, each with bursts of this mean size, and a block that stays
 * open for so long after its first row.
 */
public record FittedSenders(int count, double rowsPerSecond, double burstRows, Batcher batcher) {
    /** The Java client's. Where rows carry no times, a longer gap between blocks is put down to bursts. */
    private static final double USUAL_LINGER_SECONDS = 0.001;
    /** About where the Java client cuts a block of narrow rows. */
    private static final int FULL_BLOCK_ROWS = 8_192;

    /** From one block to the next is the linger, and then the wait for the next burst. */
    public static FittedSenders of(MeterTallies measured) {
        int count =
                (int) Math.max(1, Math.round(measured.of(TalliedFigure.SLICE).meanY()));
        double rateEach = measured.rowsPerSecond() / count;
        double blockRows = Math.max(1, measured.of(TalliedFigure.BLOCK).meanX());
        RegressionSums bursts = measured.of(TalliedFigure.BURSTS);
        double burstRows = areTimed(measured) ? 1 / bursts.yPerX() : blockRows - rateEach * USUAL_LINGER_SECONDS;
        burstRows = Math.max(1, Math.min(blockRows, burstRows));
        Batcher batcher = new Batcher(FULL_BLOCK_ROWS, (blockRows - burstRows) / rateEach);
        return new FittedSenders(count, measured.rowsPerSecond(), burstRows, batcher);
    }

    /** Whether most rows said when they were made. */
    public static boolean areTimed(MeterTallies measured) {
        return measured.of(TalliedFigure.BURSTS).sumX()
                > measured.of(TalliedFigure.BLOCK).sumX() / 2;
    }

    FittedSenders lingering(double seconds) {
        return new FittedSenders(count, rowsPerSecond, burstRows, new Batcher(batcher.maxRows(), seconds));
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
