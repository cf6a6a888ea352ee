package dev.freshet.regulator;

import dev.freshet.records.wire.SourceProgress;
import dev.freshet.regulator.internal.BlockShipper;
import dev.freshet.regulator.internal.SenderLink;
import dev.freshet.regulator.internal.SourceWatermark;
import dev.freshet.regulator.internal.SpoolOutbox;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;

/**
 * Tells the staging area since when rows have waited in the spool, so that their tables do not pass for fresh. A spool
 * that keeps up sends no report.
 */
final class BacklogReporter {
    private static final Duration PERIOD = Duration.ofMillis(500);

    /** A shorter wait is only that of rows on their way. */
    private static final long LEAST_BACKLOG_NANOS = Duration.ofSeconds(1).toNanos();

    private final SpoolOutbox spool;
    private final SenderLink link;
    private final List<Source> sources;
    private final SourceWatermark staged = new SourceWatermark();
    private boolean hadBacklog;

    /** @param sources those that the program has declared so far */
    BacklogReporter(SpoolOutbox spool, SenderLink link, List<Source> sources) {
        this.spool = spool;
        this.link = link;
        this.sources = sources;
    }

    /** @param leftOverAge how long ago an earlier run last wrote to the spool */
    void start(Duration leftOverAge) {
        staged.offer(System.nanoTime() - leftOverAge.toNanos(), () -> true);
        offer(System.nanoTime());
        link.repeat(this::report, PERIOD);
    }

    private void report() {
        long nowNanos = System.nanoTime();
        offer(nowNanos);
        OptionalLong through = staged.throughNanos();
        boolean hasBacklog = nowNanos - through.orElseThrow() > LEAST_BACKLOG_NANOS;
        if (hasBacklog || hadBacklog) {
            link.report(sources.stream()
                    .map(source -> new SourceProgress(source.name(), hasBacklog ? through : OptionalLong.empty(), ""))
                    .toList());
        }
        hadBacklog = hasBacklog;
    }

    private void offer(long nowNanos) {
        long last = spool.last().sequence();
        staged.offer(nowNanos, () -> link.read(BlockShipper::staged) >= last);
    }
}
