package dev.freshet.adsa.updates;

import dev.freshet.warehouse.load.LoadStatus;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** How fresh the warehouse is, and how its connections are used. */
public record UpdateStatus(List<Table> tables, List<View> views, List<Track> tracks) {
    public static final UpdateStatus NONE = new UpdateStatus(List.of(), List.of(), List.of());

    /** A table holds all that was staged longer ago than its staleness, which is zero while nothing waits for it. */
    public record Table(String name, String group, Duration staleness) {}

    /**
     * A view is as stale as the stalest of its inputs was when it last read them.
     *
     * @param staleness as a table's; empty until the view's first refresh since the start
     * @param status halted, with the reason, while the view or one that it reads is failing
     * @param cost what a refresh is expected to take
     */
    public record View(String name, Optional<Duration> staleness, LoadStatus status, Duration cost) {}

    /**
     * A connection, and the groups and views that are at home on it.
     *
     * @param number from 1
     * @param longestJob Emax, the greatest expected cost among them; zero if there are none
     * @param shortestPeriod Pmin, their least period; zero if there are none
     * @param utilisation the share of recent time in which the track was busy, from 0 to 1
     */
    public record Track(int number, int tasks, Duration longestJob, Duration shortestPeriod, double utilisation) {}
}
