package dev.freshet.connectors.mysql.cursor;

import dev.freshet.connectors.agent.CursorFormat;
import dev.freshet.connectors.mysql.server.BinlogMark;
import dev.freshet.records.block.Block;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the staging area keeps of one server: the place in its binlog, then a mark for each table. */
public record BinlogCursor(BinlogMark binlog, List<TableMark> tables) {
    /** Version 2 added whole layouts, the time when a table was altered, and its id. */
    static final int VERSION = 2;

    /** What is left for the tables' marks. The binlog's own is short, unless its files have very long names. */
    private static final int TABLE_CHARS = Block.MAX_CURSOR_BYTES - 320;

    public static BinlogCursor parse(String text, String source) {
        // A mark of version 1 shows by its own form.
        CursorFormat.version(text, source, VERSION);
        List<String> words = Stream.of(text.split(" ", -1)).skip(1).toList();
        return new BinlogCursor(
                words.stream()
                        .findFirst()
                        .flatMap(BinlogMark::parse)
                        .orElseThrow(() -> CursorFormat.damaged(text, source)),
                words.stream()
                        .skip(1)
                        .map(word -> TableMark.parse(word).orElseThrow(() -> CursorFormat.damaged(text, source)))
                        .toList());
    }

    /**
     * One cursor for sources that may have read to different places. It starts at the earliest place that is needed, and
     * the tables that are further on pass over their events until their own.
     *
     * @param parts each source's own cursor
     * @param needsEveryEvent whether a source must go on from its own place
     */
    static BinlogCursor join(Map<String, BinlogCursor> parts, Predicate<String> needsEveryEvent) {
        Comparator<BinlogMark> order = Comparator.comparing(BinlogMark::position);
        BinlogMark start = parts.entrySet().stream()
                .filter(part -> needsEveryEvent.test(part.getKey()))
                .map(part -> part.getValue().binlog)
                .min(order)
                .or(() -> parts.values().stream().map(BinlogCursor::binlog).max(order))
                .orElseThrow();
        return new BinlogCursor(
                start,
                parts.values().stream()
                        .flatMap(part ->
                                part.tables.stream().map(mark -> mark.moved(part.binlog.position(), start.position())))
                        .toList());
    }

    /** The cursor of this source alone, if it has a mark here. */
    public Optional<BinlogCursor> partOf(String source) {
        return tables.stream()
                .filter(mark -> mark.isOf(source))
                .findAny()
                .map(mark -> new BinlogCursor(binlog, List.of(mark)));
    }

    public String format() {
        return format(binlog, words(tables));
    }

    /** Whether a cursor can hold these tables at all, with the key of one that is being copied. */
    public static boolean hasRoomFor(List<TableMark> tables) {
        return length(tables.stream().map(mark -> mark.outlined().format()).toList()) + TableMark.MAX_KEY_CHARS
                <= TABLE_CHARS;
    }

    /** The tables' words. The longest give way to their outlines until all fit. */
    public static List<String> words(List<TableMark> tables) {
        List<String> words =
                new ArrayList<>(tables.stream().map(TableMark::format).toList());
        List<Integer> longestFirst = IntStream.range(0, words.size())
                .boxed()
                .sorted(Comparator.comparingInt(table -> -words.get(table).length()))
                .toList();
        for (int table : longestFirst) {
            if (length(words) <= TABLE_CHARS) {
                break;
            }
            words.set(table, tables.get(table).outlined().format());
        }
        return words;
    }

    public static String format(BinlogMark binlog, List<String> tableWords) {
        return CursorFormat.format(
                VERSION,
                Stream.concat(Stream.of(binlog.format()), tableWords.stream()).toList());
    }

    private static int length(List<String> words) {
        return words.stream().mapToInt(word -> word.length() + 1).sum();
    }
}
