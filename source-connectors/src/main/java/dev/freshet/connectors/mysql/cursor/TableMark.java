package dev.freshet.connectors.mysql.cursor;

import static java.util.stream.Collectors.joining;

import dev.freshet.connectors.mysql.rows.TableMap;
import dev.freshet.connectors.mysql.schema.ColumnLayout;
import dev.freshet.connectors.mysql.schema.LayoutOutline;
import dev.freshet.connectors.mysql.schema.RecordedLayout;
import dev.freshet.connectors.mysql.schema.ShortHash;
import dev.freshet.connectors.mysql.schema.SourceTable;
import dev.freshet.connectors.mysql.server.BinlogPosition;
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
 * <pre>
 * mark = source (8), ",", definition (8), ",", phase (1), ",", layout or outline, perhaps "@" and the table id (base 36),
 *        a {@link RowCount}, and for each column of the last key copied "," and its bytes in hexadecimal
 * </pre>
 *
 * @param source a hash of the source's name
 * @param definition a hash of the table's name, and the source's columns and key
 * @param tableId under which the binlog last gave rows of this layout, or {@link TableMap#NO_ID}
 * @param copiedThrough the last key that was copied, while the table is being copied
 */
public record TableMark(
        String source,
        String definition,
        Phase phase,
        RecordedLayout layout,
        long tableId,
        RowCount rowCount,
        List<byte[]> copiedThrough) {
    /** A longer key is left out of the cursor, which costs only that the copy starts over. */
    static final int MAX_KEY_CHARS = 600;

    /** Only the outline of version 1 starts with a digit and has no tilde. It has commas of its own. */
    private static final Pattern FORM = Pattern.compile(
            "([0-9a-f]{8}),([0-9a-f]{8}),([0-4])," + "([0-9][-+0-9]*+(?:,[^,]*+){3}|[^,@#]++)(?:@([0-9a-z]{1,10}))?("
                    + RowCount.FORM + ")?((?:,(?:[0-9a-f]{2})*+)*+)");

    /** A cursor holds its place in this list. */
    public enum Phase {
        /** Its events are passed over until its copy begins. */
        TO_COPY,
        /** Its events are passed over until the end of the binlog is reached. */
        TO_JOIN,
        COPYING,
        FOLLOWING,
        /** It was copied as of a later position, which stands in place of a key. Its events are passed over until there. */
        COPIED_AHEAD
    }

    public static Optional<TableMark> parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        List<byte[]> key = Stream.of(parts.group(7).split(",", -1))
                .skip(1)
                .map(HexFormat.of()::parseHex)
                .toList();
        Phase phase = List.of(Phase.values()).get(Integer.parseInt(parts.group(3)));
        if (phase == Phase.COPIED_AHEAD && key.size() != 2) {
            return Optional.empty();
        }
        long tableId = parts.group(5) == null ? TableMap.NO_ID : Long.parseLong(parts.group(5), Character.MAX_RADIX);
        return ColumnLayout.parse(parts.group(4))
                .or(() -> LayoutOutline.parse(parts.group(4)))
                .map(layout -> new TableMark(
                        parts.group(1), parts.group(2), phase, layout, tableId, RowCount.parse(parts.group(6)), key));
    }

    public static TableMark of(SourceTable table, Phase phase) {
        SourceSpec source = table.source();
        return new TableMark(
                ShortHash.hex(source.name()),
                ShortHash.hex(table.name() + " " + source.schema() + " " + source.key()),
                phase,
                table.layout(),
                TableMap.NO_ID,
                RowCount.UNKNOWN,
                List.of());
    }

    public TableMark in(Phase next, List<byte[]> key) {
        return new TableMark(source, definition, next, layout, tableId, rowCount, key);
    }

    public TableMark with(RecordedLayout changed, long id) {
        return new TableMark(source, definition, phase, changed, id, rowCount, copiedThrough);
    }

    public TableMark with(RowCount count) {
        return new TableMark(source, definition, phase, layout, tableId, count, copiedThrough);
    }

    /** This mark, which holds at one position, for a reader that starts at another. */
    TableMark moved(BinlogPosition from, BinlogPosition to) {
        if (from.equals(to) || phase == Phase.TO_COPY || phase == Phase.TO_JOIN) {
            return this;
        } else if (phase == Phase.COPYING) {
            return in(Phase.TO_COPY, List.of());
        } else if (from.compareTo(to) < 0) {
            return in(Phase.TO_JOIN, List.of());
        }
        return phase == Phase.COPIED_AHEAD ? this : in(Phase.COPIED_AHEAD, from.asKey());
    }

    boolean isOf(String sourceName) {
        return source.equals(ShortHash.hex(sourceName));
    }

    /** The form for a cursor that is short of room. */
    TableMark outlined() {
        return with(layout.outline(), TableMap.NO_ID).with(rowCount.inQuestion() ? rowCount : RowCount.UNKNOWN);
    }

    public String format() {
        String key = copiedThrough.stream()
                .map(value -> "," + HexFormat.of().formatHex(value))
                .collect(joining());
        return source + "," + definition + "," + List.of(Phase.values()).indexOf(phase) + "," + layout.format()
                + (tableId == TableMap.NO_ID ? "" : "@" + Long.toString(tableId, Character.MAX_RADIX))
                + rowCount.format()
                + (key.length() > MAX_KEY_CHARS ? "" : key);
    }
}
