package dev.freshet.connectors.mysql;

import dev.freshet.connectors.agent.Cursors;
import dev.freshet.connectors.agent.Feed;
import dev.freshet.connectors.agent.Staging;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds the feed that holds the one cursor of a server's sources.
 *
 * <p>A feed goes by the name of a source, and any source may be taken out of the pipeline. So the feeds of the others
 * hold a pointer, {@code 2 @SOURCE}, and the cursor moves in with one of them when its own source has left.
 */
final class CursorHome {
    private static final String FEED = "binlog";
    private static final String POINTER = Cursors.format(BinlogCursor.VERSION, List.of("@"));
    private static final Comparator<BinlogMark> AGE =
            Comparator.comparingLong(BinlogMark::micros).thenComparing(BinlogMark::position);

    private CursorHome() {}

    static Feed open(Staging staging, String home) throws InterruptedException {
        return staging.open(home, FEED);
    }

    /** Returns the source whose feed holds the cursor from now on. */
    static String settle(Staging staging, List<String> sources) throws InterruptedException {
        Map<String, String> stored = new LinkedHashMap<>();
        for (String source : sources) {
            read(staging, source).ifPresent(text -> stored.put(source, text));
        }
        for (String text : List.copyOf(stored.values())) {
            if (text.startsWith(POINTER)) {
                String former = text.substring(POINTER.length());
                if (!sources.contains(former) && !stored.containsKey(former)) {
                    read(staging, former).ifPresent(found -> stored.put(former, found));
                }
            }
        }
        // A source that comes back brings the cursor that it left with, which is out of date.
        Optional<Map.Entry<String, String>> newest = stored.entrySet().stream()
                .filter(entry -> !entry.getValue().startsWith(POINTER))
                .max(Comparator.comparing(
                        entry -> BinlogCursor.parse(entry.getValue(), entry.getKey())
                                .binlog(),
                        AGE));
        String home = newest.map(Map.Entry::getKey).filter(sources::contains).orElse(sources.get(0));
        if (newest.isPresent() && !newest.get().getKey().equals(home)) {
            write(staging, home, newest.get().getValue());
        }
        for (String source : sources) {
            if (!source.equals(home) && !(POINTER + home).equals(stored.get(source))) {
                write(staging, source, POINTER + home);
            }
        }
        return home;
    }

    /** The cursor that a home's feed holds. */
    static Optional<BinlogCursor> cursorOf(Feed feed, String home) {
        return feed.cursor().filter(text -> !text.startsWith(POINTER)).map(text -> BinlogCursor.parse(text, home));
    }

    private static Optional<String> read(Staging staging, String source) throws InterruptedException {
        try (Feed feed = open(staging, source)) {
            return feed.cursor();
        }
    }

    private static void write(Staging staging, String source, String text) throws InterruptedException {
        try (Feed feed = open(staging, source)) {
            feed.send(List.of(), text);
            feed.awaitStaged();
        }
    }
}
