package dev.freshet.flink;

import dev.freshet.connectors.file.FileOutcome;
import dev.freshet.flink.stage.ExitStage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.flink.api.common.accumulators.Accumulator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Collects the {@link JobReport}, on any thread. Flink takes a copy with each heartbeat. */
final class JobReporter implements Accumulator<JobReport, JobReport> {
    private static final Logger LOG = LoggerFactory.getLogger(JobReporter.class);
    private static final int MOST_NOTICES = 100;

    private final transient List<ReaderNotices.FileEnded> files = new ArrayList<>();
    private final transient NavigableMap<Long, Long> rejectsByPosition = new TreeMap<>();
    private transient long refusedRows;
    private volatile JobReport report = JobReport.NOTHING;

    synchronized void hear(ReaderNotices heard) {
        if (heard instanceof ReaderNotices.FileEnded file) {
            files.add(file);
        } else if (heard instanceof ReaderNotices.Notice notice) {
            notice(notice.message());
        }
    }

    synchronized void notice(String message) {
        LOG.warn("{}", message);
        NavigableMap<Long, String> notices = new TreeMap<>(report.notices());
        // Numbers that follow the clock go on growing after a restart.
        notices.put(Math.max(System.currentTimeMillis(), notices.isEmpty() ? 0 : notices.lastKey() + 1), message);
        if (notices.size() > MOST_NOTICES) {
            notices.pollFirstEntry();
        }
        report = new JobReport(notices, report.ready(), report.ending());
    }

    synchronized void ready() {
        report = new JobReport(report.notices(), true, report.ending());
    }

    /** Counts a position's rejects, for a run over files. */
    synchronized void gathered(ExitStage.Outcome outcome) {
        long position = outcome.position().number();
        long rejects = outcome.rejects().stream()
                .filter(reject -> reject.isNewAt(position))
                .count();
        if (rejects > 0) {
            rejectsByPosition.put(position, rejects);
        }
    }

    /** Counts rows that the database refused. A commit does not say which file they came from, so the last gets them. */
    synchronized void refused(long rows) {
        refusedRows += rows;
    }

    synchronized void finished(Optional<String> viewTrouble) {
        List<String> lines = new ArrayList<>();
        long total = 0;
        for (ReaderNotices.FileEnded file : files) {
            boolean last = lines.size() == files.size() - 1;
            Map<Long, Long> own = last ? rejectsByPosition : rejectsByPosition.headMap(file.lastPosition(), true);
            long rejects = own.values().stream().mapToLong(Long::longValue).sum() + (last ? refusedRows : 0);
            own.clear();
            FileOutcome read = file.outcome();
            lines.add(new FileOutcome(read.path(), read.source(), read.state(), read.sentRows(), rejects).summary());
            total += rejects;
        }
        report = new JobReport(report.notices(), true, new JobReport.Ending(lines, total, viewTrouble.orElse(null)));
    }

    @Override
    public void add(JobReport other) {
        report = other;
    }

    @Override
    public JobReport getLocalValue() {
        return report;
    }

    @Override
    public void resetLocal() {
        report = JobReport.NOTHING;
    }

    /** Only one task reports. */
    @Override
    public void merge(Accumulator<JobReport, JobReport> other) {
        add(other.getLocalValue());
    }

    @Override
    public JobReporter clone() {
        JobReporter copy = new JobReporter();
        copy.add(report);
        return copy;
    }
}
