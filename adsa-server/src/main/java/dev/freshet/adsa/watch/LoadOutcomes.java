package dev.freshet.adsa.watch;

import dev.freshet.engine.flow.FlowOutlet;
import dev.freshet.engine.flow.ForwardingOutlet;
import dev.freshet.records.block.Reject;
import dev.freshet.records.type.Times;
import dev.freshet.warehouse.load.LoadStatus;
import dev.freshet.warehouse.load.LoadedCommit;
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
public final class LoadOutcomes {
    /** A copy at one instant. The rejects are the newest few, newest first. */
    public record Totals(
            Map<String, CommitTotals> commits,
            Map<String, Long> rejectsByStep,
            List<StatusReport.Reject> rejects,
            Optional<StatusReport.Trouble> lastError) {
        CommitTotals of(String group) {
            return commits.getOrDefault(group, CommitTotals.NONE);
        }
    }

    private static final int REJECTS_KEPT = 50;
    private static final int LONGEST_TEXT = 500;

    private final InstantSource clock;
    private final Map<String, CommitTotals> commits = new HashMap<>();
    private final Map<String, Long> rejectsByStep = new TreeMap<>();
    private final Deque<StatusReport.Reject> rejects = new ArrayDeque<>();
    private StatusReport.@Nullable Trouble lastError;

    public LoadOutcomes(InstantSource clock) {
        this.clock = clock;
    }

    public synchronized void committed(String group, LoadedCommit commit) {
        long waitedMicros = Math.max(0, Times.truncatedMicros(clock.instant()) - commit.oldestStagedMicros());
        commits.put(group, commits.getOrDefault(group, CommitTotals.NONE).and(commit, waitedMicros / 1e6));
        if (commit.refusedRows() > 0) {
            String step = "group " + group;
            rejectsByStep.merge(step, commit.refusedRows(), Long::sum);
            keep(new StatusReport.Reject(
                    clock.millis(),
                    step,
                    "",
                    "the database refused " + commit.refusedRows() + " of a commit's rows; freshet rejects says why"));
        }
    }

    public synchronized void statusChanged(String group, LoadStatus status) {
        if (!status.error().isEmpty()) {
            lastError = new StatusReport.Trouble(clock.millis(), "group " + group + ": " + status.error());
        }
    }

    public synchronized void troubled(String what) {
        lastError = new StatusReport.Trouble(clock.millis(), what);
    }

    /** Notes the rejects that pass through an outlet, but for those that a replay repeats. */
    public FlowOutlet watch(FlowOutlet outlet, long loadedPosition) {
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
        keep(new StatusReport.Reject(
                reject.stagedMicros() / 1_000, reject.step(), shortened(reject.origin()), shortened(reject.reason())));
    }

    private void keep(StatusReport.Reject reject) {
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
