package dev.freshet.connectors.mysql;

import static java.util.stream.Collectors.joining;

import dev.freshet.records.spec.SourceSpec;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How far one table has come.
 *
 * @param source a hash of the source's name
 * @param definition a hash of the table's name, and the source's columns and key
 * @param copiedThrough the last key that was copied, while the table is being copied
 */
record TableMark(String source, String definition, Phase phase, Layout layout, List<byte[]> copiedThrough) {
    /** A longer key is left out of the cursor, which costs only that the copy starts over. */
    static final int MAX_KEY_CHARS = 600;

    private static final Pattern FORM =
            Pattern.compile("([0-9a-f]{8}),([0-9a-f]{8}),([0-3])," + Layout.FORM + "((?:,(?:[0-9a-f]{2})*+)*+)");

    /** A cursor holds its place in this list. */
    enum Phase {
        /** Its events are passed over until its copy begins. */
        TO_COPY,
        /** Its events are passed over until the end of the binlog is reached. */
        TO_JOIN,
        COPYING,
        FOLLOWING
    }

    static Optional<TableMark> parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        List<byte[]> key = Stream.of(parts.group(8).split(",", -1))
                .skip(1)
                .map(HexFormat.of()::parseHex)
                .toList();
        Phase phase = List.of(Phase.values()).get(Integer.parseInt(parts.group(3)));
        return Optional.of(new TableMark(parts.group(1), parts.group(2), phase, Layout.parse(parts, 4), key));
    }

    static TableMark of(Table table, Phase phase) {
        SourceSpec source = table.source();
        return new TableMark(
                Layout.hash(source.name()),
                Layout.hash(table.name() + " " + source.schema() + " " + source.key()),
                phase,
                Layout.of(table),
                List.of());
    }

    TableMark in(Phase next, List<byte[]> key) {
        return new TableMark(source, definition, next, layout, key);
    }

    TableMark with(Layout changed) {
        return new TableMark(source, definition, phase, changed, copiedThrough);
    }

    String format() {
        String key = copiedThrough.stream()
                .map(value -> "," + HexFormat.of().formatHex(value))
                .collect(joining());
        return source + "," + definition + "," + List.of(Phase.values()).indexOf(phase) + "," + layout.format()
                + (key.length() > MAX_KEY_CHARS ? "" : key);
    }
}
