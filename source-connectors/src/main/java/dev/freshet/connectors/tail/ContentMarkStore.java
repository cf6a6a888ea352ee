package dev.freshet.connectors.tail;

import dev.freshet.connectors.agent.ConnectorContext;
import dev.freshet.connectors.agent.CursorFormat;
import dev.freshet.connectors.agent.SourceFeed;
import dev.freshet.connectors.resend.SentRows;
import dev.freshet.records.block.Block;
import dev.freshet.records.block.Changes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The marks of a source's files, as the staging area keeps them. A cursor is small and a folder may hold thousands of
 * files, so marks lie on pages. Each page is the cursor of a feed of its own, through which its files' rows go.
 */
final class ContentMarkStore {
    private static final int CURSOR_VERSION = 2;

    /** What is left over lets a file be given a longer name. */
    private static final int FULL_PAGE_CHARS = Block.MAX_CURSOR_BYTES * 3 / 4;

    /** The place of one mark. */
    static final class Entry {
        private final int page;
        private ContentMark mark;

        private Entry(int page, ContentMark mark) {
            this.page = page;
            this.mark = mark;
        }

        ContentMark mark() {
            return mark;
        }
    }

    private final ConnectorContext staging;
    private final String source;
    private final List<List<Entry>> pages = new ArrayList<>();
    private SourceFeed feed;
    private int openPage;

    ContentMarkStore(ConnectorContext staging, String source) throws InterruptedException {
        this.staging = staging;
        this.source = source;
        this.feed = staging.open(source, "tail/0");
        for (Optional<String> cursor = feed.cursor(); cursor.isPresent(); cursor = feed.cursor()) {
            pages.add(new ArrayList<>(
                    CursorFormat.parse(cursor.get(), source, CURSOR_VERSION, ContentMark::parse).stream()
                            .map(mark -> new Entry(openPage, mark))
                            .toList()));
            turnTo(pages.size());
        }
    }

    List<Entry> entries() {
        return pages.stream().flatMap(List::stream).toList();
    }

    /** Makes room for a mark. It must be sent before another is added. */
    Entry add(ContentMark mark) {
        int page = 0;
        while (page < pages.size() && !hasRoom(pages.get(page), mark)) {
            page++;
        }
        if (page == pages.size()) {
            pages.add(new ArrayList<>());
        }
        Entry entry = new Entry(page, mark);
        pages.get(page).add(entry);
        return entry;
    }

    /** Sends the changes, and with them the mark that they lead to. */
    void send(Entry entry, ContentMark mark, List<Changes> changes) throws InterruptedException {
        entry.mark = mark;
        write(entry.page, changes);
    }

    void forget(Entry entry) throws InterruptedException {
        pages.get(entry.page).remove(entry);
        write(entry.page, List.of());
    }

    void requireAlive() throws InterruptedException {
        feed.requireAlive();
    }

    private void write(int page, List<Changes> changes) throws InterruptedException {
        turnTo(page);
        feed.send(
                changes,
                CursorFormat.format(
                        CURSOR_VERSION,
                        pages.get(page).stream()
                                .map(entry -> entry.mark.format())
                                .toList()));
    }

    /** One feed at a time, so that rows are staged in the order that they were read. */
    private void turnTo(int page) throws InterruptedException {
        if (page != openPage) {
            feed.awaitStaged();
            feed.close();
            feed = staging.open(source, "tail/" + page);
            openPage = page;
        }
    }

    private static boolean hasRoom(List<Entry> page, ContentMark mark) {
        return page.stream().mapToInt(entry -> room(entry.mark)).sum() + room(mark) <= FULL_PAGE_CHARS;
    }

    private static int room(ContentMark mark) {
        return ContentMark.MAX_FIXED_CHARS
                + mark.encodedName().length()
                + (mark.rows().isPresent() ? 1 + SentRows.MAX_CHARS : 0);
    }
}
