package dev.freshet.connectors.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.records.block.Block;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.Op;
import dev.freshet.records.block.Snapshot;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.TextFormatter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A staging area and a warehouse in memory, which last over any number of a connector's runs. */
public final class RecordingStaging implements ConnectorContext {
    private final Map<String, String> cursors = new HashMap<>();
    private final Map<String, List<String>> histories = new HashMap<>();
    private final Map<String, Map<String, String>> tables = new HashMap<>();
    private final Map<String, Set<String>> unnamedKeys = new HashMap<>();
    private final List<String> rejects = new ArrayList<>();
    private final List<String> notices = new ArrayList<>();
    private final Map<String, Long> readNanos = new HashMap<>();
    private final Map<String, String> stalls = new HashMap<>();
    private Runnable afterCommit = () -> {};
    private volatile boolean started;

    /** A connector on a thread of its own. */
    public final class Run implements AutoCloseable {
        private final CompletableFuture<RuntimeException> failure = new CompletableFuture<>();
        private final Thread thread;

        private Run(SourceConnector connector) {
            started = false;
            thread = new Thread(() -> {
                try {
                    connector.check();
                    connector.follow(RecordingStaging.this);
                } catch (RuntimeException e) {
                    failure.complete(e);
                } catch (InterruptedException stopped) {
                    Thread.currentThread().interrupt();
                }
            });
            thread.start();
            eventually(() -> assertThat(started || failure.isDone()).isTrue());
        }

        /** Waits for the assertion to hold, and fails at once if the connector does. */
        public void expect(Runnable assertion) {
            eventually(() -> {
                if (failure.isDone()) {
                    throw new IllegalStateException("the connector has stopped", failure.join());
                }
                assertion.run();
            });
        }

        public Optional<RuntimeException> failureSoFar() {
            return Optional.ofNullable(failure.getNow(null));
        }

        public RuntimeException failure() {
            return failure.orTimeout(1, TimeUnit.MINUTES).join();
        }

        @Override
        public void close() {
            thread.interrupt();
            eventually(() -> assertThat(thread.isAlive()).isFalse());
        }
    }

    public Run run(SourceConnector connector) {
        return new Run(connector);
    }

    /** Every change, as its values with {@code |} between them, and a minus before a delete. */
    public synchronized List<String> history(String source) {
        return List.copyOf(histories.getOrDefault(source, List.of()));
    }

    /** The current rows of a source whose key is its first column. */
    public synchronized List<String> table(String source) {
        return List.copyOf(tables.getOrDefault(source, Map.of()).values());
    }

    public synchronized List<String> rejects() {
        return List.copyOf(rejects);
    }

    public synchronized List<String> notices() {
        return List.copyOf(notices);
    }

    /** Whether the connector has said that it has sent all that the source did before this {@link System#nanoTime}. */
    public synchronized boolean hasReadThrough(String source, long nanos) {
        Long read = readNanos.get(source);
        return read != null && read - nanos >= 0;
    }

    /** Why the connector says that the source makes no progress, or nothing. */
    public synchronized String stall(String source) {
        return stalls.getOrDefault(source, "");
    }

    public synchronized List<String> cursors() {
        return List.copyOf(cursors.values());
    }

    /** Runs on the connector's thread after each transaction. What it throws is a crash at that moment. */
    public synchronized void afterCommit(Runnable hook) {
        afterCommit = hook;
    }

    public synchronized void apply(Changes changes) {
        String source = changes.source();
        Map<String, String> table = tables.computeIfAbsent(source, name -> new LinkedHashMap<>());
        if (changes.snapshot().filter(Snapshot.Part::begins).isPresent()) {
            unnamedKeys.put(source, new HashSet<>(table.keySet()));
        }
        for (int row = 0; row < changes.rows().size(); row++) {
            List<String> values = new ArrayList<>();
            for (Column column : changes.rows().columns()) {
                values.add(column.isNull(row) ? "NULL" : TextFormatter.format(column, row));
            }
            boolean deletes = changes.op(row) == Op.DELETE;
            String text = String.join("|", values);
            histories.computeIfAbsent(source, name -> new ArrayList<>()).add(deletes ? "-" + text : text);
            table.compute(values.get(0), (key, before) -> deletes ? null : text);
            unnamedKeys.getOrDefault(source, new HashSet<>()).remove(values.get(0));
        }
        if (changes.snapshot().filter(Snapshot.Part::ends).isPresent()) {
            table.keySet().removeAll(unnamedKeys.remove(source));
        }
        changes.unreadable().forEach(row -> rejects.add(row.reason()));
    }

    @Override
    public SourceFeed open(String source, String name) {
        return new RecordingFeed(source + "=" + name);
    }

    @Override
    public void started() {
        started = true;
    }

    @Override
    public synchronized void readThrough(String source, long nanos) {
        readNanos.put(source, nanos);
        stalls.remove(source);
    }

    @Override
    public synchronized void stalled(String source, String reason) {
        stalls.put(source, reason);
    }

    @Override
    public synchronized void notice(String message) {
        notices.add(message);
    }

    private static void eventually(Runnable assertion) {
        await().atMost(Duration.ofMinutes(1))
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .untilAsserted(assertion::run);
    }

    private final class RecordingFeed implements SourceFeed {
        private final String name;
        private final List<Changes> fragments = new ArrayList<>();

        RecordingFeed(String name) {
            this.name = name;
        }

        @Override
        public Optional<String> cursor() {
            synchronized (RecordingStaging.this) {
                return Optional.ofNullable(cursors.get(name));
            }
        }

        @Override
        public void send(List<Changes> changes, String cursor) {
            fragments.addAll(changes);
            synchronized (RecordingStaging.this) {
                fragments.forEach(RecordingStaging.this::apply);
                fragments.clear();
                cursors.put(name, Block.requireCursor(cursor));
                afterCommit.run();
            }
        }

        @Override
        public void sendFragment(List<Changes> changes) {
            fragments.addAll(changes);
        }

        @Override
        public void awaitStaged() {}

        @Override
        public void requireAlive() throws InterruptedException {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
        }

        @Override
        public void close() {}
    }
}
