package dev.freshet.connectors.mysql.cursor;

import dev.freshet.connectors.agent.ConnectorContext;
import dev.freshet.connectors.agent.CursorFormat;
import dev.freshet.connectors.agent.SourceFeed;
import dev.freshet.connectors.file.SenderNames;
import dev.freshet.connectors.mysql.server.BinlogMark;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the feed that holds the one cursor of a server's sources.
 *
 * <p>A feed goes by the name of a source, and any source may be taken out of the pipeline. So the feeds of the others
 * hold a pointer, {@code 2 @SOURCE}, and the cursor moves in with one of them when its own source has left. A source that
 * stays in the pipeline, but goes to another agent or user, takes its part of the cursor along, and brings it back when it
 * returns.
 */
public final class CursorLocator {
    private static final String POINTER = CursorFormat.format(BinlogCursor.VERSION, List.of("@"));
    private static final Comparator<BinlogMark> AGE =
            Comparator.comparingLong(BinlogMark::micros).thenComparing(BinlogMark::position);

    private CursorLocator() {}

    public static SourceFeed open(ConnectorContext staging, String home) throws InterruptedException {
        return staging.open(home, SenderNames.BINLOG_FEED);
    }

    /**
     * Returns the source whose feed holds the cursor from now on. One connector settles at a time, because opening a feed
     * ends its use by another.
     *
     * @param allSources those of the pipeline, whoever follows them
     * @param needsEveryEvent whether a source must go on from its own place, even if the others have read further
     */
    public static synchronized String settle(
            ConnectorContext staging,
            List<String> sources,
            Collection<String> allSources,
            Predicate<String> needsEveryEvent)
            throws InterruptedException {
        Map<String, String> stored = readAll(staging, sources, allSources);
        Map<String, BinlogCursor> cursors = newestFirst(stored);
        Map<String, BinlogCursor> own = new LinkedHashMap<>();
        Map<String, String> handedOver = new LinkedHashMap<>();
        for (BinlogCursor cursor : cursors.values()) {
            for (String source : allSources) {
                cursor.partOf(source).ifPresent(part -> {
                    if (sources.contains(source)) {
                        own.putIfAbsent(source, part);
                    } else {
                        handedOver.putIfAbsent(source, part.format());
                    }
                });
            }
        }
        String home =
                cursors.keySet().stream().filter(sources::contains).findFirst().orElse(sources.get(0));

        // A feed that holds a cursor is overwritten last, so that a crash between two writes loses no source's place.
        Map<String, String> writes = new LinkedHashMap<>(handedOver);
        writes.keySet().removeAll(cursors.keySet());
        if (!own.isEmpty() && !cursors.keySet().equals(Set.of(home))) {
            writes.put(home, BinlogCursor.join(own, needsEveryEvent).format());
        }
        for (String source :
                Stream.concat(sources.stream(), cursors.keySet().stream()).toList()) {
            boolean staysWithAnother = !sources.contains(source) && allSources.contains(source);
            if (!source.equals(home) && (!staysWithAnother || handedOver.containsKey(source))) {
                writes.put(source, handedOver.getOrDefault(source, POINTER + home));
            }
        }
        for (Map.Entry<String, String> write : writes.entrySet()) {
            if (!write.getValue().equals(stored.get(write.getKey()))) {
                write(staging, write.getKey(), write.getValue());
            }
        }
        return home;
    }

    /** The cursor that a home's feed holds. */
    public static Optional<BinlogCursor> cursorOf(SourceFeed feed, String home) {
        return feed.cursor().filter(text -> !text.startsWith(POINTER)).map(text -> BinlogCursor.parse(text, home));
    }

    /** What these sources' feeds hold, and the feeds that those point at or share a cursor with. */
    private static Map<String, String> readAll(
            ConnectorContext staging, List<String> sources, Collection<String> allSources) throws InterruptedException {
        Map<String, String> stored = new LinkedHashMap<>();
        List<String> feeds = new ArrayList<>(sources);
        for (int next = 0; next < feeds.size(); next++) {
            String source = feeds.get(next);
            read(staging, source).ifPresent(text -> {
                stored.put(source, text);
                feeds.addAll(sourcesIn(text, source, allSources)
                        .filter(other -> !feeds.contains(other))
                        .toList());
            });
        }
        return stored;
    }

    private static Stream<String> sourcesIn(String text, String source, Collection<String> allSources) {
        if (text.startsWith(POINTER)) {
            return Stream.of(text.substring(POINTER.length()));
        }
        BinlogCursor cursor = BinlogCursor.parse(text, source);
        return allSources.stream().filter(other -> cursor.partOf(other).isPresent());
    }

    private static Map<String, BinlogCursor> newestFirst(Map<String, String> stored) {
        Map<String, BinlogCursor> cursors = new LinkedHashMap<>();
        stored.entrySet().stream()
                .filter(feed -> !feed.getValue().startsWith(POINTER))
                .map(feed -> Map.entry(feed.getKey(), BinlogCursor.parse(feed.getValue(), feed.getKey())))
                .sorted(Comparator.comparing(feed -> feed.getValue().binlog(), AGE.reversed()))
                .forEach(feed -> cursors.put(feed.getKey(), feed.getValue()));
        return cursors;
    }

    private static Optional<String> read(ConnectorContext staging, String source) throws InterruptedException {
        try (SourceFeed feed = open(staging, source)) {
            return feed.cursor();
        }
    }

    private static void write(ConnectorContext staging, String source, String text) throws InterruptedException {
        try (SourceFeed feed = open(staging, source)) {
            feed.send(List.of(), text);
            feed.awaitStaged();
        }
    }
}
