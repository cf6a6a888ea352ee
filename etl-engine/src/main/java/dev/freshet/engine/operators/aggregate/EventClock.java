package dev.freshet.engine.operators.aggregate;

import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Moment;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.type.Times;

/**
 * The time by which windows close: the greatest that rows have shown, plus the time for which the stream has since been
 * seen to be quiet. It never goes back.
 *
 * <p>The wall clock itself says nothing about the data, which may be yesterday's. Nor does a long gap between ticks:
 * the service was down then, and its senders may have spooled. Only the short time between two ticks with no row
 * between them is known to have been quiet.
 */
final class EventClock {
    /** Ticks come about once a second. */
    private static final long LONGEST_TICK_GAP_MICROS = 5 * Times.MICROS_PER_SECOND;

    private static final long NEVER = Times.MIN_MICROS - 1;
    private static final byte[] KEY = {};

    private final State state;
    private long nowMicros = NEVER;
    private long greatestSeenMicros = NEVER;
    private long quietMicros;
    private long lastTickMicros = NEVER;
    private boolean unsaved;

    EventClock(State state) {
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

    /** Rows that an instruction brings are in no order of time, so they close nothing until all have come. */
    void see(long rowMicros, Moment moment) {
        greatestSeenMicros = Math.max(greatestSeenMicros, rowMicros);
        nowMicros = moment.instruction().isPresent() ? nowMicros : Math.max(nowMicros, rowMicros);
        quietMicros = 0;
        lastTickMicros = NEVER;
        unsaved = true;
    }

    void endPosition(Moment moment) {
        if (moment.isTick() && greatestSeenMicros != NEVER) {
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
