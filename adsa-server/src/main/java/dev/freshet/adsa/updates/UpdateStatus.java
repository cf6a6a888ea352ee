package dev.freshet.adsa.updates;

import dev.freshet.warehouse.load.LoadStatus;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** How fresh the warehouse is, and how its connections are used. */
public record UpdateStatus(
        List<Source> sources, List<Group> groups, List<Table> tables, List<View> views, List<Track> tracks) {
    public Group group(String name) {
        return groups.stream()
                .filter(group -> group.name().equals(name))
                .findAny()
                .orElseThrow();
    }

    /**
     * A live source, or another whose sender has a backlog.
     *
     * @param lag all that it committed longer ago is staged. Until it has been read, how long that has been awaited
     * @param read whether it has ever been read to its end
     * @param stall why it makes no progress, if that is known; else empty
     */
    public record Source(String name, Duration lag, boolean read, String stall) {}

    /**
     * A commit group.
     *
     * @param lag how long the oldest entry that it lacks has been staged; zero while it lacks none
     * @param busy all the time that it has spent on commits of rows, the one that is running included
     */
    public record Group(String name, Duration lag, Duration busy) {}

    /**
     * A table or view holds all that its live sources committed, and all else that was staged, longer ago than its age.
     *
     * @param complete false until it has held all of each live source once. The age is how long it has waited for that
     * @param waitsFor the source that holds it back, if one does
     */
    public record Staleness(Duration age, boolean complete, Optional<String> waitsFor) {}

    public record Table(String name, String group, Staleness staleness) {}

    /**
     * A view is as stale as the stalest of its inputs was when it last read them.
     *
     * @param staleness empty until the view's first refresh since the start
     * @param status halted, with the reason, while the view or one that it reads is failing
     * @param cost what a refresh is expected to take
     * @param refreshing how long the refresh that is running has taken so far; zero if none is
     */
    public record View(
            String name, Optional<Staleness> staleness, LoadStatus status, Duration cost, Duration refreshing) {}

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
