package dev.freshet.adsa.watch;

import dev.freshet.engine.flow.ForwardingOutlet;
import dev.freshet.engine.flow.Outlet;
import dev.freshet.records.block.Reject;
import dev.freshet.records.type.Times;
import dev.freshet.warehouse.load.LoadStatus;
import dev.freshet.warehouse.load.Loaded;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What has become of rows since the start: each group's commits, the rejects, and the last trouble. */
public final class Outcomes {
    /** A copy at one instant. The rejects are the newest few, newest first. */
    public record Totals(
            Map<String, Commits> commits,
            Map<String, Long> rejectsByStep,
            List<Report.Reject> rejects,
            Optional<Report.Trouble> lastError) {
        Commits of(String group) {
            return commits.getOrDefault(group, Commits.NONE);
        }
    }

    private static final int REJECTS_KEPT = 50;
    private static final int LONGEST_TEXT = 500;

    private final InstantSource clock;
    private final Map<String, Commits> commits = new HashMap<>();
    private final Map<String, Long> rejectsByStep = new TreeMap<>();
    private final Deque<Report.Reject> rejects = new ArrayDeque<>();
    private Report.@Nullable Trouble lastError;

    public Outcomes(InstantSource clock) {
        this.clock = clock;
    }

    public synchronized void committed(String group, Loaded commit) {
        long waitedMicros = Math.max(0, Times.truncatedMicros(clock.instant()) - commit.oldestStagedMicros());
        commits.put(group, commits.getOrDefault(group, Commits.NONE).and(commit, waitedMicros / 1e6));
        if (commit.refusedRows() > 0) {
            String step = "group " + group;
            rejectsByStep.merge(step, commit.refusedRows(), Long::sum);
            keep(new Report.Reject(
                    clock.millis(),
                    step,
                    "",
                    "the database refused " + commit.refusedRows() + " of a commit's rows; freshet rejects says why"));
        }
    }

    public synchronized void statusChanged(String group, LoadStatus status) {
        if (!status.error().isEmpty()) {
            lastError = new Report.Trouble(clock.millis(), "group " + group + ": " + status.error());
        }
    }

    public synchronized void troubled(String what) {
        lastError = new Report.Trouble(clock.millis(), what);
    }

    /** Notes the rejects that pass through an outlet, but for those that a replay repeats. */
    public Outlet watch(Outlet outlet, long loadedPosition) {
        return new ForwardingOutlet(outlet) {
            @Override
            public void reject(Reject reject) {
                if (reject.position() > loadedPosition && reject.status().waits()) {
                    rejected(reject);
                }
                super.reject(reject);
            }
        };
    }

    public synchronized Totals totals() {
        return new Totals(
                Map.copyOf(commits),
                new TreeMap<>(rejectsByStep),
                List.copyOf(rejects),
                Optional.ofNullable(lastError));
    }

    private synchronized void rejected(Reject reject) {
        rejectsByStep.merge(reject.step(), 1L, Long::sum);
        keep(new Report.Reject(
                reject.stagedMicros() / 1_000, reject.step(), shortened(reject.origin()), shortened(reject.reason())));
    }

    private void keep(Report.Reject reject) {
        if (rejects.size() == REJECTS_KEPT) {
            rejects.removeLast();
        }
        rejects.addFirst(reject);
    }

    private static String shortened(String text) {
        return text.length() <= LONGEST_TEXT
                ? text
                : text.substring(0, text.offsetByCodePoints(LONGEST_TEXT + 1, -1)) + "...";
    }
}
