package dev.freshet.adsa.runtime;

import dev.freshet.adsa.log.LogFeedback;
import dev.freshet.warehouse.load.LoadIntake;
import dev.freshet.warehouse.load.LoadedCommit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How far each commit group has come. It tells the log of the slowest, which is what senders hear as loaded. */
final class LoadProgress {
    private final LogFeedback log;
    private final List<LoadIntake> loaders = new ArrayList<>();
    private final Map<String, Long> positions = new LinkedHashMap<>();

    LoadProgress(LogFeedback log) {
        this.log = log;
    }

    /** Adds a group that was just claimed. Add all before any is given rows. */
    synchronized void follow(String group, LoadIntake loader) {
        loaders.add(loader);
        positions.put(group, loader.position());
    }

    synchronized void loaded(String group, LoadedCommit commit) {
        commit.result().refusedByPosition().forEach(log::rejected);
        positions.put(group, commit.position());
        log.loadedThrough(position());
    }

    /** The position through which the warehouse has everything. */
    synchronized long position() {
        return positions.values().stream().mapToLong(Long::longValue).min().orElse(0);
    }

    synchronized Map<String, Long> positions() {
        return new LinkedHashMap<>(positions);
    }

    /** Lets every group commit through this position without waiting for its turn. */
    synchronized void flushThrough(long position) {
        loaders.forEach(loader -> loader.flushThrough(position));
    }
}
