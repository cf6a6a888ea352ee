package dev.freshet.adsa.updates;

import dev.freshet.adsa.ingest.ProgressListener;
import dev.freshet.engine.plan.Plan;
import dev.freshet.pipeline.sections.LiveSource;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Hears senders' reports at a gateway, and passes them on once a second for the job that loads the warehouse. */
public final class GatewayProgress implements AutoCloseable {
    private final SchedulerClock timeline = new SchedulerClock();
    private final SourceTracker tracker;
    private final List<String> sources;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("freshet-progress", true));

    public GatewayProgress(Plan plan) {
        this.tracker = new SourceTracker(plan, timeline, List.of());
        // The job reads the sources' own topics itself.
        this.sources = plan.pipeline().sources().stream()
                .filter(source -> !(source.live().orElse(null) instanceof LiveSource.Kafka))
                .map(source -> source.spec().name())
                .toList();
    }

    public ProgressListener listener() {
        return tracker;
    }

    /** Gives the recorder, by source, the time through which it is staged. An unread live source is left out. */
    public void start(Consumer<Map<String, Long>> recorder) {
        var unused = timer.scheduleWithFixedDelay(() -> recorder.accept(throughMicros()), 0, 1, TimeUnit.SECONDS);
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    private Map<String, Long> throughMicros() {
        long nowMicros = timeline.wallMicrosAt(timeline.nowNanos());
        Map<String, Long> through = new LinkedHashMap<>();
        sources.forEach(source -> through.put(source, nowMicros));
        for (UpdateStatus.Source source : tracker.status()) {
            long micros = Math.max(0, nowMicros - TimeUnit.MICROSECONDS.convert(source.lag()));
            through.computeIfPresent(source.name(), (name, present) -> source.read() ? micros : null);
        }
        return through;
    }
}
