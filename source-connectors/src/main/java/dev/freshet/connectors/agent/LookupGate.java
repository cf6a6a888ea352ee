package dev.freshet.connectors.agent;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Holds a source's first rows back until the sources that they look up on other connectors have caught up. Each
 * connector sees to the order of its own sources.
 */
final class LookupGate {
    private final long startNanos = System.nanoTime();
    private final Map<String, ConnectorThread> threads = new HashMap<>();
    private final Map<String, List<String>> awaited = new HashMap<>();

    /**
     * Call it before the threads start. A connector waits as a whole, so a demand that would make two wait for each other
     * is dropped.
     *
     * @param lookedUp gives the sources that must be read before one
     */
    void arrange(List<ConnectorThread> connectors, Function<String, Set<String>> lookedUp) {
        connectors.forEach(thread -> thread.sources().forEach(source -> threads.put(source, thread)));
        for (ConnectorThread thread : connectors) {
            for (String source : thread.sources()) {
                for (String first : lookedUp.apply(source)) {
                    ConnectorThread other = threads.get(first);
                    if (other != null && !dependsOn(other, thread)) {
                        awaited.computeIfAbsent(source, name -> new ArrayList<>())
                                .add(first);
                    }
                }
            }
        }
    }

    /** A source for which this one must still wait. Only the thread of this one's connector may ask. */
    Optional<String> obstacle(String source) {
        List<String> waiting = awaited.get(source);
        if (waiting == null) {
            return Optional.empty();
        }
        waiting.removeIf(first -> threadOf(first).hasSettled(first, startNanos));
        return waiting.stream().findFirst();
    }

    private boolean dependsOn(ConnectorThread waiter, ConnectorThread target) {
        return waiter == target
                || waiter.sources().stream()
                        .flatMap(source -> awaited.getOrDefault(source, List.of()).stream())
                        .map(this::threadOf)
                        .distinct()
                        .anyMatch(first -> dependsOn(first, target));
    }

    private ConnectorThread threadOf(String source) {
        return Objects.requireNonNull(threads.get(source));
    }
}
