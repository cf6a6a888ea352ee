package dev.freshet.adsa.simulation;

import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;

/** All that a seed decides, time included. */
final class Chance {
    final Random random;
    private final Map<Fault, Integer> odds = new EnumMap<>(Fault.class);
    private final Set<Fault> struck = EnumSet.noneOf(Fault.class);
    private long nanos;
    private long wallClockOffsetNanos;

    Chance(long seed) {
        // Random's first values hardly differ between neighbouring seeds.
        this.random = new Random(new SplittableRandom(seed).nextLong());
        // Each run leaves some faults out and stresses others, since one kind can keep another from ever mattering.
        for (Fault fault : Fault.values()) {
            if (!oneIn(4)) {
                odds.put(fault, Math.max(1, fault.oneIn * pick(1, 2, 6) / 2));
            }
        }
    }

    boolean strikes(Fault fault) {
        boolean strikes = odds.containsKey(fault) && oneIn(odds.get(fault));
        if (strikes) {
            struck.add(fault);
        }
        return strikes;
    }

    void endFaults() {
        odds.clear();
    }

    Set<Fault> struck() {
        return struck;
    }

    boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    @SafeVarargs
    final <T> T pick(T... choices) {
        return choices[below(choices.length)];
    }

    <T> T pickFrom(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    /** Some time passes between any two readings. */
    long nanos() {
        nanos += 1 + below(50_000);
        return nanos;
    }

    void pass(Duration time) {
        nanos += time.toNanos();
    }

    Instant now() {
        return Instant.EPOCH.plus(Duration.ofDays(20_000)).plusNanos(nanos() + wallClockOffsetNanos);
    }

    /** Moves the wall clock by up to a second, forward or back. */
    void setWallClock() {
        wallClockOffsetNanos = random.nextInt(-1_000_000_000, 1_000_000_000);
    }
}
