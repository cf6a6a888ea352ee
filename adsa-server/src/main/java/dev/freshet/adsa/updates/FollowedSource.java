package dev.freshet.adsa.updates;

import dev.freshet.records.wire.SourceProgress;
import java.time.Duration;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What agents have reported of one live source. Moments are on the {@link SchedulerClock}. Its owner locks it. */
final class FollowedSource {
    /** An agent reports several times a second. */
    private static final long LONGEST_SILENCE_NANOS = Duration.ofSeconds(3).toNanos();

    private static final long BEFORE_ANY_GROUP_NANOS = Long.MIN_VALUE / 2;

    private final String name;
    private final SchedulerClock timeline;
    private final long firstSeenNanos;

    /** By the moment of each report, the moment through which the source was staged. */
    private final RisingSeries staged = new RisingSeries();

    /** The connection that reported last, while it is open. */
    private @Nullable Object agent;

    private long heardNanos;
    private String stall = "";

    /** One that the data folder has no record of. */
    FollowedSource(String name, SchedulerClock timeline) {
        this.name = name;
        this.timeline = timeline;
        this.firstSeenNanos = timeline.nowNanos();
    }

    FollowedSource(ProgressFile.Entry saved, SchedulerClock timeline) {
        this.name = saved.source();
        this.timeline = timeline;
        this.firstSeenNanos = timeline.nanosAt(saved.firstSeenMicros());
        saved.loadedMicros().ifPresent(micros -> staged.add(BEFORE_ANY_GROUP_NANOS, timeline.nanosAt(micros)));
        saved.stagedMicros().ifPresent(micros -> staged.add(timeline.nowNanos(), timeline.nanosAt(micros)));
    }

    /** @param loadedNanos every group holds all that was staged before this */
    ProgressFile.Entry toEntry(long loadedNanos) {
        return new ProgressFile.Entry(
                name,
                timeline.wallMicrosAt(firstSeenNanos),
                wallMicros(staged.valueAt(loadedNanos)),
                wallMicros(staged.latest()));
    }

    void reported(Object connection, SourceProgress progress) {
        agent = connection;
        heardNanos = timeline.nowNanos();
        stall = progress.stall();
        progress.throughNanos().ifPresent(nanos -> staged.add(heardNanos, timeline.intoPast(nanos)));
    }

    void disconnected(Object connection) {
        if (connection.equals(agent)) {
            agent = null;
        }
    }

    long firstSeenNanos() {
        return firstSeenNanos;
    }

    /** How far the source had been read, as the log stood at that moment. Empty if it had never been read to its end. */
    OptionalLong readThroughAt(long stagedNanos) {
        return staged.valueAt(stagedNanos);
    }

    UpdateStatus.Source status(long nowNanos) {
        OptionalLong through = staged.latest();
        return new UpdateStatus.Source(
                name,
                SchedulerClock.age(through.orElse(firstSeenNanos), nowNanos),
                through.isPresent(),
                stall(nowNanos));
    }

    private String stall(long nowNanos) {
        if (agent == null) {
            return stall.isEmpty()
                    ? "no agent reports on it; start \"freshet agent\", or upgrade one that is older than the service"
                    : "its agent has gone, and said last: " + stall;
        }
        return nowNanos - heardNanos > LONGEST_SILENCE_NANOS ? "its agent does not answer" : stall;
    }

    private OptionalLong wallMicros(OptionalLong nanos) {
        return nanos.isEmpty() ? nanos : OptionalLong.of(timeline.wallMicrosAt(nanos.getAsLong()));
    }
}
