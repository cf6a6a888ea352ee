package dev.freshet.flink;

import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.SourceLineage;
import dev.freshet.flink.input.ReadProgress;
import dev.freshet.warehouse.Freshness;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How fresh a job's tables are: the reader's progress counts once the warehouse has its position. For any thread. */
final class TableFreshness {
    private static final int MAX_WAITING = 64;

    /** A source that trails the reader by no more than this is only between two reports. */
    private static final long REPORTING_DELAY_MICROS = TimeUnit.MICROSECONDS.convert(Duration.ofSeconds(3));

    /**
     * The tables at one instant.
     *
     * @param loadedMicros when the last position that they have was read
     * @param tables a table is left out until the progress of all its sources is known
     */
    record Snapshot(long loadedMicros, Map<String, Freshness> tables) {}

    /** By table, those of its sources that the job follows. */
    private final Map<String, List<String>> followed = new HashMap<>();

    private final Deque<ReadProgress> waiting = new ArrayDeque<>();
    private @Nullable ReadProgress loadedProgress;
    private long loadedPosition;
    private long loadedMicros;

    /** @param follows whether the job follows topics, rather than reading files */
    TableFreshness(Plan plan, boolean follows) {
        boolean hasGateway = plan.pipeline().gateway().isPresent();
        Set<String> reporting = plan.pipeline().sources().stream()
                .filter(source -> follows && (hasGateway || source.live().isPresent()))
                .map(source -> source.spec().name())
                .collect(Collectors.toSet());
        SourceLineage.ofTables(plan)
                .forEach((table, sources) -> followed.put(
                        table.name(),
                        sources.stream().filter(reporting::contains).toList()));
    }

    synchronized void read(ReadProgress progress) {
        if (waiting.size() == MAX_WAITING) {
            waiting.removeLast();
        }
        waiting.addLast(progress);
    }

    /** Says that every group has this position, which was read at that time. */
    synchronized void loaded(long position, long stagedMicros) {
        loadedPosition = position;
        loadedMicros = stagedMicros;
    }

    synchronized Snapshot snapshot() {
        while (!waiting.isEmpty() && waiting.getFirst().position() <= loadedPosition) {
            loadedProgress = waiting.removeFirst();
        }
        ReadProgress progress =
                loadedProgress == null ? new ReadProgress(loadedPosition, loadedMicros, Map.of()) : loadedProgress;
        Map<String, Freshness> tables = new HashMap<>();
        followed.forEach((table, sources) -> {
            if (progress.readMicros() > 0 && progress.sourceMicros().keySet().containsAll(sources)) {
                tables.put(table, freshness(sources, progress));
            }
        });
        return new Snapshot(loadedMicros, tables);
    }

    private static Freshness freshness(List<String> sources, ReadProgress progress) {
        long readMicros = progress.readMicros();
        return progress.sourceMicros().entrySet().stream()
                .filter(source -> sources.contains(source.getKey()) && source.getValue() < readMicros)
                .min(Map.Entry.comparingByValue())
                .map(stalest -> new Freshness(
                        stalest.getValue(),
                        readMicros - stalest.getValue() > REPORTING_DELAY_MICROS
                                ? Optional.of(stalest.getKey())
                                : Optional.empty()))
                .orElse(new Freshness(readMicros, Optional.empty()));
    }
}
