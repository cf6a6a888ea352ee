package dev.freshet.engine.operators.aggregate;

import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Moment;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.type.Times;

/**
 * The time by which windows close: the greatest that rows have shown. It never goes back.
 *
 * <p>Only rows move it, since a quiet stream may be one whose sender is down. A row whose time is over a day ahead of its
 * arrival is taken for a mistake, and does not move it.
 *
 * <p>The first release let every row move it, and also the quiet time between two ticks. Entries that {@linkplain
 * Moment#predatesCorrections predate the correction} are replayed in that way, as the warehouse may have their results.
 */
final class EventClock {
    private static final long FURTHEST_AHEAD_MICROS = Times.MICROS_PER_DAY;

    /** The first release logged a tick about once a second, so a longer gap means that it was down. */
    private static final long LONGEST_TICK_GAP_MICROS = 5 * Times.MICROS_PER_SECOND;

    private static final long NEVER = Times.MIN_MICROS - 1;
    private static final byte[] KEY = {};

    private final WindowSpec window;
    private final State state;
    private long nowMicros = NEVER;
    private long greatestSeenMicros = NEVER;
    private long quietMicros;
    private long lastTickMicros = NEVER;
    private boolean unsaved;

    /** The latest time that is believed of a row which came at {@link #horizonOfMicros}. */
    private long horizonMicros = Long.MAX_VALUE;

    private long horizonOfMicros = NEVER;

    EventClock(WindowSpec window, State state) {
        this.window = window;
        this.state = state;
        byte[] saved = state.get(KEY);
        if (saved != null) {
            ByteReader in = new ByteReader(saved);
            nowMicros = in.readSigned();
            greatestSeenMicros = in.readSigned();
            quietMicros = in.readSigned();
            lastTickMicros = in.readSigned();
        }
    }

    long nowMicros() {
        return nowMicros;
    }

    /** Whether it shows a time that would not have been believed of the last row seen. */
    boolean isFarAhead() {
        return nowMicros > horizonMicros;
    }

    /** Rows that an instruction brings are in no order of time, so they close nothing until all have come. */
    void see(long rowMicros, boolean retraction, Moment moment) {
        if (moment.presentMicros() != horizonOfMicros) {
            horizonOfMicros = moment.presentMicros();
            horizonMicros = window.timeAt(horizonOfMicros + FURTHEST_AHEAD_MICROS);
        }
        // A retraction repeats a time that was judged when its row came.
        if ((retraction || rowMicros > horizonMicros) && !moment.predatesCorrections()) {
            return;
        }
        greatestSeenMicros = Math.max(greatestSeenMicros, rowMicros);
        nowMicros = moment.instruction().isPresent() ? nowMicros : Math.max(nowMicros, rowMicros);
        quietMicros = 0;
        lastTickMicros = NEVER;
        unsaved = true;
    }

    void endPosition(Moment moment) {
        if (moment.isTick() && moment.predatesCorrections() && greatestSeenMicros != NEVER) {
            tick(moment.stagedMicros());
        }
        if (moment.endsTransaction() && greatestSeenMicros > nowMicros) {
            nowMicros = greatestSeenMicros;
            unsaved = true;
        }
        if (unsaved) {
            ByteWriter out = new ByteWriter()
                    .writeSigned(nowMicros)
                    .writeSigned(greatestSeenMicros)
                    .writeSigned(quietMicros)
                    .writeSigned(lastTickMicros);
            state.put(KEY, out.toByteArray());
            unsaved = false;
        }
    }

    private void tick(long wallMicros) {
        long gapMicros = wallMicros - lastTickMicros;
        if (gapMicros > 0 && gapMicros <= LONGEST_TICK_GAP_MICROS) {
            quietMicros += gapMicros;
            nowMicros = Math.max(nowMicros, greatestSeenMicros + quietMicros);
        }
        lastTickMicros = wallMicros;
        unsaved = true;
    }
}
