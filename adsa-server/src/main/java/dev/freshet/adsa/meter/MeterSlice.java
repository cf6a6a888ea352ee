package dev.freshet.adsa.meter;

import java.util.HashSet;
import java.util.Set;

/** About a second of measurement, while it is being taken. */
final class MeterSlice {
    /** So many senders are as good as any more: their blocks, taken together, come at random. */
    private static final int MOST_SENDERS = 64;

    final MeterTallies tallies = new MeterTallies();
    long beganMicros;
    /** Whether it saw a backlog from an outage, a halt or an earlier run, which says nothing of the steady state. */
    boolean disturbed;

    private final Set<String> senders = new HashSet<>();

    MeterSlice(long beganMicros) {
        this.beganMicros = beganMicros;
    }

    void heard(String sender) {
        if (senders.size() < MOST_SENDERS) {
            senders.add(sender);
        }
    }

    ModelFit end(String subject, long nowMicros) {
        tallies.of(TalliedFigure.SLICE).add(Math.max(1, nowMicros - beganMicros) / 1e6, senders.size());
        long rate = Math.round(tallies.rowsPerSecond());
        return new ModelFit(subject, new ModelFit.Range(nowMicros / 1_000, rate, rate), tallies);
    }
}
