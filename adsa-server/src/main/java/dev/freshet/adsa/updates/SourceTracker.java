package dev.freshet.adsa.updates;

import dev.freshet.adsa.ingest.ProgressListener;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.SourceLineage;
import dev.freshet.pipeline.sections.SourceSettings;
import dev.freshet.records.Messages;
import dev.freshet.records.wire.SourceProgress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Knows how far each source is staged, and from that how fresh a table is from end to end. A live source is as far as
 * its agent last said. Any other is taken to be current, unless a connected sender says that rows wait in its spool.
 * Moments are on the {@link SchedulerClock}. Any thread may call it.
 */
final class SourceTracker implements ProgressListener {
    /** A source that trails the loader by no more than this is only between two reports. */
    private static final long REPORTING_DELAY_NANOS = Duration.ofSeconds(2).toNanos();

    /**
     * How far a table or view holds its sources.
     *
     * @param complete false if it has never held all of some live source. The moment is then when that was first seen
     * @param waitsFor the source that holds it back, if one does
     */
    record Reach(long nanos, boolean complete, Optional<String> waitsFor) {
        private static final Comparator<Reach> STALEST_FIRST =
                Comparator.comparing(Reach::complete).thenComparingLong(Reach::nanos);
    }

    private record Backlog(String sender, long sinceNanos) {}

    private final SchedulerClock timeline;
    private final Map<String, Set<String>> lineage;
    private final Map<String, FollowedSource> followed = new LinkedHashMap<>();

    /** By source, and then by connection. */
    private final Map<String, Map<Reports, Backlog>> backlogs = new LinkedHashMap<>();

    /** By table and view, the furthest reach so far, which keeps the thinning of a history from setting it back. */
    private final Map<String, Reach> furthest = new HashMap<>();

    SourceTracker(Plan plan, SchedulerClock timeline, List<ProgressFile.Entry> saved) {
        this.timeline = timeline;
        this.lineage = SourceLineage.of(plan);
        Map<String, ProgressFile.Entry> entries =
                saved.stream().collect(Collectors.toMap(ProgressFile.Entry::source, entry -> entry));
        for (SourceSettings source : plan.pipeline().sources()) {
            String name = source.spec().name();
            backlogs.put(name, new HashMap<>());
            if (source.live().isPresent()) {
                ProgressFile.Entry entry = entries.get(name);
                followed.put(
                        name, entry == null ? new FollowedSource(name, timeline) : new FollowedSource(entry, timeline));
            }
        }
    }

    @Override
    public long nowNanos() {
        return timeline.nowNanos();
    }

    @Override
    public Reports connected(String sender, boolean sendsBlocks) {
        return sendsBlocks ? new SpoolReports(sender) : new AgentReports();
    }

    /** The reach of a table or view that holds all that was staged before this moment. */
    synchronized Reach reach(String relation, long stagedNanos) {
        Set<String> sources = lineage.getOrDefault(relation, Set.of());
        Reach reach = new Reach(stagedNanos, true, Optional.empty());
        for (String source : sources) {
            FollowedSource live = followed.get(source);
            if (live != null) {
                OptionalLong through = live.readThroughAt(stagedNanos);
                long nanos = through.orElse(Math.min(stagedNanos, live.firstSeenNanos()));
                reach = staler(reach, heldBy(source, nanos, through.isPresent(), stagedNanos));
            }
        }
        reach = furthest.merge(relation, reach, (old, now) -> Reach.STALEST_FIRST.compare(old, now) > 0 ? old : now);
        for (String source : sources) {
            Optional<Backlog> backlog = oldestBacklog(source);
            if (backlog.isPresent()) {
                reach = staler(reach, heldBy(source, backlog.get().sinceNanos(), true, stagedNanos));
            }
        }
        return reach;
    }

    /** The live sources, and the others while they have a backlog. */
    synchronized List<UpdateStatus.Source> status() {
        long nowNanos = timeline.nowNanos();
        List<UpdateStatus.Source> statuses = new ArrayList<>();
        for (String source : backlogs.keySet()) {
            Stream.concat(
                            Stream.ofNullable(followed.get(source)).map(live -> live.status(nowNanos)),
                            oldestBacklog(source).map(backlog -> status(source, backlog, nowNanos)).stream())
                    .max(Comparator.comparing(UpdateStatus.Source::lag))
                    .ifPresent(statuses::add);
        }
        return statuses;
    }

    /** @param loadedNanos every group holds all that was staged before this */
    synchronized List<ProgressFile.Entry> toEntries(long loadedNanos) {
        return followed.values().stream().map(live -> live.toEntry(loadedNanos)).toList();
    }

    private static UpdateStatus.Source status(String source, Backlog backlog, long nowNanos) {
        return new UpdateStatus.Source(
                source,
                SchedulerClock.age(backlog.sinceNanos(), nowNanos),
                true,
                "rows wait in the spool of sender " + Messages.quote(backlog.sender()));
    }

    private Optional<Backlog> oldestBacklog(String source) {
        return backlogs.getOrDefault(source, Map.of()).values().stream()
                .min(Comparator.comparingLong(Backlog::sinceNanos));
    }

    private static Reach heldBy(String source, long nanos, boolean complete, long stagedNanos) {
        boolean trails = !complete || stagedNanos - nanos > REPORTING_DELAY_NANOS;
        return new Reach(nanos, complete, trails ? Optional.of(source) : Optional.empty());
    }

    private static Reach staler(Reach one, Reach other) {
        return Reach.STALEST_FIRST.compare(one, other) <= 0 ? one : other;
    }

    private final class AgentReports implements Reports {
        @Override
        public void accept(SourceProgress progress) {
            synchronized (SourceTracker.this) {
                FollowedSource live = followed.get(progress.source());
                if (live != null) {
                    live.reported(this, progress);
                }
            }
        }

        @Override
        public void disconnected() {
            synchronized (SourceTracker.this) {
                followed.values().forEach(live -> live.disconnected(this));
            }
        }
    }

    private final class SpoolReports implements Reports {
        private final String sender;

        SpoolReports(String sender) {
            this.sender = sender;
        }

        @Override
        public void accept(SourceProgress progress) {
            synchronized (SourceTracker.this) {
                Map<Reports, Backlog> senders = backlogs.get(progress.source());
                if (senders != null) {
                    senders.remove(this);
                    progress.throughNanos()
                            .ifPresent(nanos -> senders.put(this, new Backlog(sender, timeline.intoPast(nanos))));
                }
            }
        }

        @Override
        public void disconnected() {
            synchronized (SourceTracker.this) {
                backlogs.values().forEach(senders -> senders.remove(this));
            }
        }
    }
}
